import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;

/** Lists the exception classes that a route could name or meet, for src/value/exceptions.txt. */
final class Throwables {
    private static final Pattern WANTED = Pattern.compile(
            "(java\\.(lang(\\.reflect)?|io|net|sql|text)\\.[^.]+"
            + "|(java\\.(nio|time|util|security)|javax\\.net\\.ssl|org\\.apache\\.(camel|hc|kafka)"
            + "|org\\.springframework\\.(core|dao|jdbc|transaction)|org\\.(postgresql|mariadb|sqlite)"
            + "|com\\.(jcraft|fasterxml\\.jackson|jayway|dashjoin|github\\.mustachejava)"
            + "|jakarta\\.mail|org\\.eclipse\\.angus\\.mail\\.(smtp|util)|org\\.apache\\.commons\\.net"
            + "|software\\.amazon\\.awssdk\\.(core\\.exception|awscore\\.exception|services)"
            + "|net\\.thisptr|org\\.apache\\.commons\\.(csv|compress)|org\\.xml\\.sax|javax\\.xml\\.(xpath|transform)"
            + "|jakarta\\.jms|org\\.springframework\\.jms|org\\.eclipse\\.paho"
            + "|org\\.yaml|io\\.github\\.resilience4j)\\..+)");

    /** One line for each class, sorted: its name, then its superclasses up to Throwable. */
    static String table() throws Exception {
        return all().stream().map(Throwables::lineage).sorted().distinct().collect(Collectors.joining());
    }

    /** Each class that throwException cannot make "with" or "without" a message, for src/model/steps/unthrowable.txt. */
    static String unthrowable() throws Exception {
        var lines = new TreeSet<String>();
        for (Class<?> type : all()) {
            if (!canMake(type, String.class)) lines.add(type.getName() + " with\n");
            if (!canMake(type)) lines.add(type.getName() + " without\n");
        }
        return String.join("", lines);
    }

    private static boolean canMake(Class<?> type, Class<?>... parameters) {
        try {
            type.getConstructor(parameters);
            return Exception.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
        } catch (NoSuchMethodException | LinkageError none) {
            return false;
        }
    }

    private static List<Class<?>> all() throws Exception {
        var types = new ArrayList<Class<?>>();
        var roots = new ArrayList<Path>();
        try (var modules = Files.list(Path.of(URI.create("jrt:/java.base")).getParent())) {
            modules.forEach(roots::add);
        }
        for (String entry : System.getProperty("java.class.path").split(java.io.File.pathSeparator)) {
            if (entry.endsWith(".jar")) roots.add(FileSystems.newFileSystem(Path.of(entry)).getPath("/"));
        }
        for (Path root : roots) {
            try (var files = Files.walk(root)) {
                files.map(file -> root.relativize(file).toString())
                        .filter(file -> file.endsWith(".class"))
                        .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.'))
                        .filter(WANTED.asMatchPredicate())
                        .flatMap(Throwables::publicThrowable)
                        .forEach(types::add);
            }
        }
        return types;
    }

    private static Stream<Class<?>> publicThrowable(String name) {
        try {
            Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
            boolean wanted = Throwable.class.isAssignableFrom(type) && Modifier.isPublic(type.getModifiers());
            return wanted ? Stream.of(type) : Stream.empty();
        } catch (ClassNotFoundException | LinkageError needsAnOptionalJar) {
            return Stream.empty();
        }
    }

    private static String lineage(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each != Object.class, Class::getSuperclass)
                .map(Class::getName)
                .collect(Collectors.joining(" ", "", "\n"));
    }
}
