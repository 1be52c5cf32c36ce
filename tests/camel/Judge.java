import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.*;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.engine.DefaultNodeIdFactory;
import org.apache.camel.main.Main;
import org.apache.camel.model.language.*;
import org.apache.camel.reifier.language.ExpressionReifier;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.PropertyBindingSupport;
import org.apache.camel.support.SynchronizationAdapter;
import org.slf4j.LoggerFactory;

/**
 * Drives real Camel: one JSON request on each line of stdin, one JSON reply on each line of stdout.
 *
 * <pre>
 * op          request                           reply
 * eval        language, expression, predicate,  value | refused | exception
 *             resultType, options, message
 * start       files, properties                 nothing | refused
 * send        uri, pattern, message             body, headers, variables, properties, exception
 * logs                                          logs, since they were last asked for
 * stop                                          logs
 * resource    path, on the class path           text
 * methods     classes                           methods, those of each class that Simple could call
 * throwables                                    text, the table of exception classes
 * unthrowable                                   text, the classes that throwException cannot make
 * mediaTypes                                    text, the media type of each extension
 * zoneNames                                     text, the short names of each time zone
 * </pre>
 *
 * A message has a body, headers, variables, properties and an exception, all optional. Null, Boolean,
 * String, Integer and List are plain JSON; any other value is an object whose one key names its Java
 * kind, as in {@code {"Long":"5"}}. A request that cannot be understood is answered with {@code error}.
 */
public final class Judge {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CONTEXT_NAME = "camel-1";

    private final List<Object> logs = Collections.synchronizedList(new ArrayList<>());
    private CamelContext evalContext;
    private Main running;
    private ProducerTemplate producer;

    public static void main(String[] args) throws IOException {
        var replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        System.setOut(System.err);
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var judge = new Judge();
        judge.captureLogs();
        for (String line; (line = requests.readLine()) != null; ) {
            replies.println(judge.answer(line));
        }
        System.exit(0); // Routes left running must not keep the process alive.
    }

    private String answer(String line) throws IOException {
        try {
            JsonNode request = JSON.readTree(line);
            return JSON.writeValueAsString(switch (request.path("op").asText()) {
                case "eval" -> eval(request);
                case "start" -> start(request);
                case "send" -> send(request);
                case "stop" -> stop();
                case "logs" -> logs();
                case "resource" -> resource(request.required("path").asText());
                case "methods" -> methods(request.required("classes"));
                case "throwables" -> object("text", Throwables.table());
                case "mediaTypes" -> object("text", Tables.mediaTypes());
                case "zoneNames" -> object("text", Tables.zoneNames());
                case "unthrowable" -> object("text", Throwables.unthrowable());
                default -> throw new IllegalArgumentException("no such op");
            });
        } catch (Exception | LinkageError | StackOverflowError e) {
            return JSON.writeValueAsString(object("error", describe(e)));
        }
    }

    /** Builds the expression through the model, so that it is trimmed and initialised as in a route. */
    private Object eval(JsonNode request) throws Exception {
        if (evalContext == null) {
            evalContext = new DefaultCamelContext();
            evalContext.getGlobalOptions().put(Exchange.MAXIMUM_SIMPLE_CACHE_SIZE, "1");
            evalContext.getCamelContextExtension().setName(CONTEXT_NAME);
            evalContext.start();
        }
        Exchange exchange = exchange(evalContext, request.path("message"));
        ExpressionDefinition definition = definition(request);
        Callable<Object> evaluation;
        try {
            var reifier = ExpressionReifier.reifier(evalContext, definition);
            if (request.path("predicate").asBoolean()) {
                Predicate predicate = reifier.createPredicate();
                evaluation = () -> predicate.matches(exchange);
            } else {
                Expression expression = reifier.createExpression();
                evaluation = () -> expression.evaluate(exchange, Object.class);
            }
        } catch (Exception | StackOverflowError e) {
            return object("refused", describe(e));
        }
        try {
            return object("value", encode(evaluation.call()));
        } catch (Exception | StackOverflowError e) {
            return object("exception", describe(e));
        }
    }

    private ExpressionDefinition definition(JsonNode request) throws Exception {
        String language = request.path("language").asText("simple");
        String text = request.required("expression").asText();
        ExpressionDefinition definition = switch (language) {
            case "simple" -> new SimpleExpression(text);
            case "constant" -> new ConstantExpression(text);
            case "jsonpath" -> new JsonPathExpression(text);
            case "jq" -> new JqExpression(text);
            case "xpath" -> new XPathExpression(text);
            case "header" -> new HeaderExpression(text);
            case "variable" -> new VariableExpression(text);
            case "exchangeProperty" -> new ExchangePropertyExpression(text);
            case "tokenize" -> new TokenizerExpression(text);
            default -> new LanguageExpression(language, text);
        };
        Map<String, Object> options = decodeAll(request.path("options"));
        if (request.hasNonNull("resultType")) {
            options.put("resultTypeName", request.get("resultType").asText());
        }
        if (options.containsKey("resultType")) { // YAML's name for it.
            options.put("resultTypeName", options.remove("resultType"));
        }
        if (!options.isEmpty()) {
            PropertyBindingSupport.build().withMandatory(true).bind(evalContext, definition, options);
        }
        return definition;
    }

    private Object start(JsonNode request) throws Exception {
        stop();
        var routes = new StringJoiner(",");
        var propertyFiles = new StringJoiner(",");
        for (JsonNode file : request.required("files")) {
            (file.asText().endsWith(".properties") ? propertyFiles : routes).add("file:" + file.asText());
        }
        NodeIds.reset();
        running = new Main();
        running.configure().withName(CONTEXT_NAME).withRoutesIncludePattern(routes.toString());
        if (propertyFiles.length() > 0) {
            running.setPropertyPlaceholderLocations(propertyFiles.toString());
        }
        // The profile of `camel run`.
        running.addInitialProperty("camel.main.profile", "dev");
        // Stopping waits for each seda consumer's poll, a whole second by default.
        running.addInitialProperty("camel.component.seda.defaultPollTimeout", "10");
        for (var property : request.path("properties").properties()) {
            running.addInitialProperty(property.getKey(), property.getValue().asText());
            running.addOverrideProperty(property.getKey(), property.getValue().asText());
        }
        try {
            running.start();
            producer = running.getCamelContext().createProducerTemplate();
            return object();
        } catch (Exception e) {
            shutDown();
            return object("refused", describe(e));
        }
    }

    /** Generated ids (route1, to1) count across the JVM; each start must number as a new process does. */
    private static final class NodeIds extends DefaultNodeIdFactory {
        static void reset() {
            resetAllCounters();
        }
    }

    private Object send(JsonNode request) throws Exception {
        Objects.requireNonNull(producer, "no routes are running");
        Exchange exchange = exchange(running.getCamelContext(), request.path("message"));
        exchange.setPattern(ExchangePattern.valueOf(request.path("pattern").asText("InOut")));
        exchange.getExchangeExtension().addOnCompletion(new ReadConsumedFile());
        producer.send(request.required("uri").asText(), exchange);
        var properties = new TreeMap<>(exchange.getAllProperties());
        properties.remove(Exchange.MESSAGE_HISTORY); // Timings, different on every run.
        return object(
                "body", encode(exchange.getMessage().getBody()),
                "headers", encodeAll(exchange.getMessage().getHeaders()),
                "variables", encodeAll(new TreeMap<>(exchange.getVariables())),
                "properties", encodeAll(properties),
                "exception", describe(exchange.getException()));
    }

    /** Reads a file body before its consumer's own completion moves or deletes the file. */
    private static final class ReadConsumedFile extends SynchronizationAdapter {
        @Override
        public void onDone(Exchange exchange) {
            Message message = exchange.getMessage();
            if (message.getBody() instanceof WrappedFile) {
                message.setBody(message.getBody(byte[].class));
            }
        }

        @Override
        public boolean allowHandover() {
            return false;
        }

        @Override
        public int getOrder() {
            return HIGHEST;
        }
    }

    private Object stop() throws Exception {
        shutDown();
        return logs();
    }

    private Object logs() {
        synchronized (logs) {
            var lines = List.copyOf(logs);
            logs.clear();
            return object("logs", lines);
        }
    }

    private void shutDown() throws Exception {
        Main main = running;
        running = null;
        producer = null;
        if (main == null || main.getCamelContext() == null) {
            return;
        }
        // Camel leaves connection pools open, counting on the process to end.
        var dataSources = main.lookupByType(DataSource.class).values();
        main.stop();
        main.getCamelContext().stop(); // A Main that failed to initialise does not stop its context.
        for (DataSource dataSource : dataSources) {
            if (dataSource instanceof AutoCloseable pool) {
                pool.close();
            }
        }
    }

    private static Object resource(String path) throws IOException {
        try (var stream = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(path), path)) {
            return object("text", new String(stream.readAllBytes(), UTF_8));
        }
    }

    /** Camel leaves out the methods of Object, and no route can pass a function. A static one ends in "!". */
    private static Object methods(JsonNode classes) throws ClassNotFoundException {
        var passable = List.of(Object.class, Object[].class, String.class, CharSequence.class, Collection.class,
                Map.class, BigDecimal.class, JsonNode.class);
        var methods = object();
        for (JsonNode name : classes) {
            Class<?> type = Class.forName(name.asText(), false, Judge.class.getClassLoader());
            var names = new TreeSet<String>();
            for (var method : type.getMethods()) {
                boolean isCallable = Arrays.stream(method.getParameterTypes())
                        .allMatch(it -> it.isPrimitive() || it == type || passable.contains(it));
                boolean isObjects = Arrays.stream(Object.class.getMethods()).anyMatch(it -> it.getName().equals(method.getName()));
                if (isCallable && !isObjects) {
                    names.add(method.getName() + (Modifier.isStatic(method.getModifiers()) ? "!" : ""));
                }
            }
            methods.put(name.asText(), names);
        }
        return object("methods", methods);
    }

    private void captureLogs() {
        var appender = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                var line = object("level", event.getLevel().toString(), "logger", event.getLoggerName(),
                        "message", String.valueOf(event.getFormattedMessage()));
                if (event.getThrowableProxy() instanceof ThrowableProxy proxy) {
                    line.put("exception", describe(proxy.getThrowable()));
                }
                logs.add(line);
            }
        };
        var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.setLevel(Level.INFO);
        root.addAppender(appender);
        appender.start();
    }

    /** The message's exception counts as caught, as it does for the steps of onException or doCatch. */
    private static Exchange exchange(CamelContext context, JsonNode message) throws Exception {
        Exchange exchange = new DefaultExchange(context);
        exchange.getIn().setBody(decode(message.path("body")));
        decodeAll(message.path("headers")).forEach(exchange.getIn()::setHeader);
        decodeAll(message.path("variables")).forEach(exchange::setVariable);
        decodeAll(message.path("properties")).forEach(exchange::setProperty);
        if (message.hasNonNull("exception")) {
            exchange.setProperty(Exchange.EXCEPTION_CAUGHT, throwable(message.get("exception")));
        }
        return exchange;
    }

    private static Object decode(JsonNode node) throws Exception {
        if (node.isArray()) {
            var items = new ArrayList<>();
            for (JsonNode item : node) {
                items.add(decode(item));
            }
            return items;
        }
        if (!node.isObject()) {
            return node.isMissingNode() ? null : JSON.treeToValue(node, Object.class);
        }
        String kind = node.size() == 1 ? node.fieldNames().next() : "";
        String text = node.path(kind).asText();
        return switch (kind) {
            case "Long" -> Long.valueOf(text);
            case "Short" -> Short.valueOf(text);
            case "Double" -> Double.valueOf(text);
            case "Float" -> Float.valueOf(text);
            case "BigDecimal" -> new BigDecimal(text);
            case "BigInteger" -> new BigInteger(text);
            case "Bytes" -> text.getBytes(UTF_8);
            case "Latin1" -> text.getBytes(ISO_8859_1);
            case "Date" -> new Date(Long.parseLong(text));
            case "Time" -> new java.sql.Time(Long.parseLong(text));
            case "Timestamp" -> new java.sql.Timestamp(Long.parseLong(text));
            case "Map" -> decodeAll(node.get(kind));
            case "Exception" -> throwable(node.get(kind));
            default -> throw new IllegalArgumentException("cannot build the value " + node);
        };
    }

    private static Map<String, Object> decodeAll(JsonNode node) throws Exception {
        var values = new LinkedHashMap<String, Object>();
        for (var entry : node.properties()) {
            values.put(entry.getKey(), decode(entry.getValue()));
        }
        return values;
    }

    private static Throwable throwable(JsonNode node) throws ReflectiveOperationException {
        var type = Class.forName(node.required("class").asText()).asSubclass(Throwable.class);
        Throwable made = type.getConstructor(String.class).newInstance(node.path("message").textValue());
        return node.hasNonNull("cause") ? made.initCause(throwable(node.get("cause"))) : made;
    }

    private static Object encode(Object value) throws IOException {
        if (value == null || value instanceof Boolean || value instanceof String || value instanceof Integer) {
            return value;
        } else if (value instanceof Long || value instanceof Short || value instanceof Double
                || value instanceof Float || value instanceof BigDecimal || value instanceof BigInteger) {
            return object(value.getClass().getSimpleName(), value.toString());
        } else if (value instanceof byte[] bytes) {
            String text = new String(bytes, UTF_8);
            boolean isUtf8 = Arrays.equals(text.getBytes(UTF_8), bytes);
            return isUtf8 ? object("Bytes", text) : object("Latin1", new String(bytes, ISO_8859_1));
        } else if (value instanceof StreamCache cache) {
            var bytes = new ByteArrayOutputStream();
            cache.reset();
            cache.writeTo(bytes);
            return encode(bytes.toByteArray());
        } else if (value instanceof InputStream stream) {
            return encode(stream.readAllBytes());
        } else if (value.getClass().getName().startsWith("io.vertx.core.buffer.")) {
            return object("Bytes", value.toString()); // By name: javac warns on importing Buffer.
        } else if (value instanceof Map<?, ?> map) {
            return object("Map", encodeAll(map));
        } else if (value instanceof Date date) {
            return object(date.getClass().getSimpleName(), Long.toString(date.getTime()));
        } else if (value instanceof Throwable throwable) {
            return object("Exception", describe(throwable));
        } else if (value instanceof List<?> list) {
            return encode(list.iterator());
        } else if (value.getClass().isArray()) {
            return encode(IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).iterator());
        } else if (value instanceof Iterator<?> iterator) {
            var items = new ArrayList<>();
            while (iterator.hasNext()) {
                items.add(encode(iterator.next()));
            }
            return items;
        }
        return object(value.getClass().getName(), value.toString());
    }

    private static Map<String, Object> encodeAll(Map<?, ?> values) throws IOException {
        var encoded = object();
        for (var entry : values.entrySet()) {
            encoded.put(String.valueOf(entry.getKey()), encode(entry.getValue()));
        }
        return encoded;
    }

    private static Object describe(Throwable throwable) {
        if (throwable == null) {
            return null;
        }
        var supers = new ArrayList<String>();
        for (Class<?> type = throwable.getClass(); (type = type.getSuperclass()) != Object.class; ) {
            supers.add(type.getName());
        }
        return object("class", throwable.getClass().getName(), "message", throwable.getMessage(),
                "cause", describe(throwable.getCause()), "supers", supers);
    }

    /** A JSON object from alternating keys and values; unlike Map.of, it keeps order and nulls. */
    private static Map<String, Object> object(Object... pairs) {
        var object = new LinkedHashMap<String, Object>();
        for (int i = 0; i < pairs.length; i += 2) {
            object.put((String) pairs[i], pairs[i + 1]);
        }
        return object;
    }
}
