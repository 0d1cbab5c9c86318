package dev.landfall.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A command will not do what was asked. It ends with this message and exit code 1. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }

    static Refusal cannot(String verb, Object file, IOException e) {
        String reason = e instanceof NoSuchFileException
                ? "no such file or folder"
                : e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
        return new Refusal("cannot " + verb + " " + file + ": " + reason);
    }
}
