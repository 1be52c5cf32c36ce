import java.io.IOException;
import java.util.*;
import org.apache.camel.util.MimeTypeHelper;
import org.objectweb.asm.*;

/** Lists what Camel and Java keep in their code, and arriero in text files. */
final class Tables {
    /** An extension and its media type on each line. The extensions are the constants of a switch. */
    static String mediaTypes() throws IOException {
        var lines = new TreeSet<String>();
        var constants = new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitLdcInsn(Object constant) {
                if (constant instanceof String text && text.matches("[^./]+")) {
                    String type = MimeTypeHelper.probeMimeType(text);
                    if (type != null) lines.add(text + " " + type + "\n");
                }
            }
        };
        new ClassReader(MimeTypeHelper.class.getName()).accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return constants;
            }
        }, 0);
        return String.join("", lines);
    }

    /** A zone, its standard name and its summer name on each line. */
    static String zoneNames() {
        var lines = new TreeSet<String>();
        for (String id : TimeZone.getAvailableIDs()) {
            TimeZone zone = TimeZone.getTimeZone(id);
            String standard = zone.getDisplayName(false, TimeZone.SHORT, Locale.US);
            lines.add(id + " " + standard + " " + zone.getDisplayName(true, TimeZone.SHORT, Locale.US) + "\n");
        }
        return String.join("", lines);
    }
}
