package dev.landfall.released;

import dev.landfall.cli.Main;
import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.converter.LandfallJsonDeserializer;
import dev.landfall.converter.LandfallJsonSerializer;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.sink.LandfallSinkConnector;
import dev.landfall.sink.LandfallSinkTask;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * What users can name, as lines of the form {@code owner: fact}. A later release must keep every fact, except those that
 * start with {@link #DEMANDS}: these it may drop, but not add to an owner that was released.
 */
final class PublicSurface {
    static final String DEMANDS = ": demands ";

    private static final List<Class<?>> API = List.of(
            LandfallSinkConnector.class,
            LandfallSinkTask.class,
            LandfallAvroConverter.class,
            LandfallJsonSerializer.class,
            LandfallJsonDeserializer.class,
            SchemaRegistry.class,
            RegisteredSchema.class,
            RegistryException.class);

    private final SortedSet<String> lines = new TreeSet<>();

    private PublicSurface() {}

    /** @param words more words to try as the values of settings, beside those in each setting's own description */
    static SortedSet<String> lines(Path emptyFolder, Collection<String> words) throws Exception {
        PublicSurface surface = new PublicSurface();
        surface.addSettings("sink", new LandfallSinkConnector().config(), words);
        surface.addSettings("converter", new LandfallAvroConverter().config(), words);
        surface.addMetrics(emptyFolder);
        surface.addCommand(new CommandLine(Main.class, PublicSurface::create).getCommandSpec());
        for (Class<?> type : API) {
            surface.addType(type);
        }
        return surface.lines;
    }

    private void addSettings(String plugin, ConfigDef definition, Collection<String> words) {
        for (ConfigDef.ConfigKey key : definition.configKeys().values()) {
            String start = plugin + " settings: " + key.name;
            lines.add(start + " is " + key.type);
            if (key.hasDefault()) {
                String value = ConfigDef.convertToString(key.defaultValue, key.type);
                lines.add(start + (value == null ? " defaults to null" : " defaults to " + quote(value)));
            } else {
                lines.add(plugin + " settings" + DEMANDS + key.name);
            }
            // A setting is a choice if it refuses a plain word.
            if (key.type != ConfigDef.Type.PASSWORD && !accepts(key, "nonsense")) {
                Stream.concat(Stream.of((key.documentation + " " + key.validator).split("[^\\w:]+")), words.stream())
                        .filter(word -> word.matches("[a-zA-Z].*") && !word.matches("true|false") && accepts(key, word))
                        .forEach(word -> lines.add(start + " takes " + word));
            }
        }
    }

    private static boolean accepts(ConfigDef.ConfigKey key, String text) {
        try {
            Object value = ConfigDef.parseType(key.name, text, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(key.name, value);
            }
            return true;
        } catch (ConfigException e) {
            return false;
        }
    }

    private void addMetrics(Path folder) throws Exception {
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        try (RunningSink sink = new RunningSink(Feed.ALL.get(0), folder);
                LandfallAvroConverter converter = new LandfallAvroConverter()) {
            converter.configure(Map.of("schema.catalog.url", folder.toString()), false);
            for (ObjectName name : jmx.queryNames(new ObjectName("dev.landfall:*"), null)) {
                String bean = "bean dev.landfall:type=" + name.getKeyProperty("type") + " by "
                        + new TreeSet<>(name.getKeyPropertyList().keySet());
                for (MBeanAttributeInfo attribute : jmx.getMBeanInfo(name).getAttributes()) {
                    lines.add(bean + ": " + attribute.getType() + " " + attribute.getName());
                }
            }
        }
    }

    private void addCommand(CommandSpec command) {
        String owner = "command " + command.qualifiedName();
        for (ArgSpec argument : command.args()) {
            List<String> names = argument instanceof OptionSpec option
                    ? List.of(option.names())
                    : List.of("argument " + command.positionalParameters().indexOf(argument));
            for (String name : names) {
                String start = owner + ": " + name;
                lines.add(start + (argument.arity().max() == 0 ? " is a switch" : " takes a value"));
                if (argument.required()) {
                    lines.add(owner + DEMANDS + name);
                } else if (argument.arity().max() > 0 && argument.initialValue() != null) {
                    lines.add(start + " defaults to "
                            + quote(argument.initialValue().toString()));
                }
                if (argument.completionCandidates() != null) {
                    argument.completionCandidates().forEach(choice -> lines.add(start + " takes " + choice));
                }
            }
        }
        command.subcommands().values().forEach(child -> addCommand(child.getCommandSpec()));
    }

    /** The root command has no constructor without arguments, and nothing is run here that would need them. */
    private static <T> T create(Class<T> type) throws Exception {
        if (type != Main.class) {
            return CommandLine.defaultFactory().create(type);
        }
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        return type.cast(constructor.newInstance(Stream.of(constructor.getParameterTypes())
                .map(parameter -> parameter == boolean.class ? Boolean.FALSE : null)
                .toArray()));
    }

    private void addType(Class<?> type) throws IllegalAccessException {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        String owner = "type " + type.getName();
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> lines.add(owner + ": is a " + parent.getTypeName()));
        if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed()) {
            lines.add(owner + ": can be extended");
        }
        if (type.isRecord()) {
            lines.add(owner + ": has the components "
                    + Stream.of(type.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList());
        }
        for (Constructor<?> constructor : type.getConstructors()) {
            lines.add(owner + ": new" + parameters(constructor));
        }
        for (Method method : type.getMethods()) {
            String signature =
                    method.getGenericReturnType().getTypeName() + " " + method.getName() + parameters(method);
            if (isOurs(method.getDeclaringClass()) && !method.isSynthetic()) {
                lines.add(owner + ": " + (Modifier.isStatic(method.getModifiers()) ? "static " : "") + signature);
            }
            if (Modifier.isAbstract(method.getModifiers())) {
                lines.add(owner + DEMANDS + signature);
            }
        }
        for (Field field : type.getFields()) {
            if (isOurs(field.getDeclaringClass())) {
                String value = Modifier.isStatic(field.getModifiers()) ? " = " + field.get(null) : "";
                lines.add(owner + ": " + field.getGenericType().getTypeName() + " " + field.getName() + value);
            }
        }
        for (Class<?> nested : type.getDeclaredClasses()) {
            addType(nested);
        }
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("dev.landfall.");
    }

    private static String parameters(Executable executable) {
        String thrown = executable.getExceptionTypes().length == 0
                ? ""
                : " throws " + names(executable.getGenericExceptionTypes());
        return "(" + names(executable.getGenericParameterTypes()) + ")" + thrown;
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private static String quote(String text) {
        return Lake.JSON.getNodeFactory().textNode(text).toString();
    }
}
