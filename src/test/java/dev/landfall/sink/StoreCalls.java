package dev.landfall.sink;

import dev.landfall.store.ObjectStore;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Wraps a {@link TestSink}'s store, to watch its calls or to break them. */
public final class StoreCalls {
    private StoreCalls() {}

    /** Tells {@code fault} the name of each store call before it is made. */
    public static UnaryOperator<ObjectStore> before(Consumer<String> fault) {
        return around((name, key, call) -> {
            fault.accept(name);
            return call.get();
        });
    }

    public static UnaryOperator<ObjectStore> crashAt(String call) {
        return before(name -> {
            if (name.equals(call)) {
                throw new IllegalStateException("crash");
            }
        });
    }

    public interface Interceptor {
        /** @param key the call's first argument, if it has one */
        Object answer(String name, String key, Supplier<Object> call);
    }

    public static UnaryOperator<ObjectStore> around(Interceptor interceptor) {
        return store -> (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(),
                new Class<?>[] {ObjectStore.class},
                (self, method, arguments) ->
                        interceptor.answer(method.getName(), arguments == null ? "" : (String) arguments[0], () -> {
                            try {
                                return method.invoke(store, arguments);
                            } catch (ReflectiveOperationException e) {
                                throw e.getCause() instanceof RuntimeException fault
                                        ? fault
                                        : new IllegalStateException(e);
                            }
                        }));
    }
}
