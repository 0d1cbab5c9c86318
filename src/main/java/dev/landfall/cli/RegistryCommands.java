package dev.landfall.cli;

import dev.landfall.registry.catalog.Compatibility;
import dev.landfall.registry.catalog.RegistryFolder;
import dev.landfall.registry.catalog.SchemaCatalog;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "registry",
        description = "Changes the settings of a catalog's registries.",
        subcommands = RegistryCommands.SetRegistry.class)
final class RegistryCommands {

    @Command(
            name = "set",
            description = "Changes a registry's settings and prints them. Creates the registry if it is new.")
    static final class SetRegistry extends CatalogCommand {
        @Parameters(paramLabel = "NAME", description = "The registry within the catalog.")
        private String name = "";

        @Option(
                names = "--tracked",
                arity = "1",
                paramLabel = "true|false",
                description = "Whether update sets take its schemas.")
        private @Nullable Boolean tracked;

        @Option(
                names = "--compatibility",
                paramLabel = "MODE",
                description = "How a subject's new version is checked: ${COMPLETION-CANDIDATES}.")
        private @Nullable Compatibility compatibility;

        @Override
        void run(SchemaCatalog catalog) {
            RegistryFolder.FolderSettings settings = catalog.registry(name).change(tracked, compatibility);
            out().println(name + ": type=" + settings.type() + " tracked=" + settings.tracked() + " compatibility="
                    + settings.compatibility());
        }
    }
}
