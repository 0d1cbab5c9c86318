package dev.landfall.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A command will not do what was asked. It ends with this message and exit code 1. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CommandException(String message) {
        super(message);
    }

    static CommandException cannot(String verb, Object file, IOException e) {
        String reason = e instanceof NoSuchFileException
                ? "no such file or folder"
                : e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
        return new CommandException("cannot " + verb + " " + file + ": " + reason);
    }
}
