package tenguess;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;

/**
 * Points a class file's uses of what would end the JVM, or close its standard output, at Run's members of those names.
 *
 * In a class file they are known by type, however the source spelt them. No instruction moves: constants are added at
 * the end of the pool. Chapters 4 and 6 of the JVM Specification give the format. The JDK's own library for it is not
 * public before version 24.
 */
final class Redirection {
    private static final Set<String> STATIC = Set.of("java/lang/System.exit", "java/io/FileDescriptor.out");
    private static final Set<String> VIRTUAL = Set.of("java/lang/Runtime.exit", "java/lang/Runtime.halt");
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, NAME_AND_TYPE = 12;
    private static final int HANDLE = 15, STATIC_HANDLE = 6;
    private static final int TABLESWITCH = 170, LOOKUPSWITCH = 171, INVOKEVIRTUAL = 182, INVOKESTATIC = 184;
    private static final int WIDE = 196, IINC = 132;
    /** In bytes, by tag. */
    private static final String CONSTANT_SIZES = "030559933555500435533";
    /** In bytes, by opcode. */
    private static final String INSTRUCTION_SIZES = "1".repeat(16) + "2323322222" + "1".repeat(28) + "22222"
            + "1".repeat(73) + "3" + "1".repeat(20) + "3".repeat(16) + "200" + "111111" + "3333333" + "55323113311"
            + "043355";
    private static final int COUNT_AT = 8;

    private final ByteBuffer file;
    private final int[] constants;
    private final int poolEnd;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private final DataOutputStream adding = new DataOutputStream(added);
    private final Set<Integer> nowStatic = new HashSet<>();
    private int count;

    Redirection(byte[] bytes) {
        file = ByteBuffer.wrap(bytes);
        count = file.getChar(COUNT_AT);
        constants = new int[count];
        int at = COUNT_AT + 2;
        for (int index = 1; index < count; index++) {
            constants[index] = at;
            int tag = file.get(at);
            at += CONSTANT_SIZES.charAt(tag) - '0' + (tag == UTF8 ? file.getChar(at + 1) : 0);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        poolEnd = at;
    }

    byte[] apply() throws IOException {
        for (int index = 1; index < constants.length; index++) {
            int at = constants[index];
            if (file.get(at) == FIELD || file.get(at) == METHOD) redirect(index, at);
        }
        if (!nowStatic.isEmpty()) {
            for (int at : constants) {
                boolean isHandle = file.get(at) == HANDLE;
                if (isHandle && nowStatic.contains((int) file.getChar(at + 2))) file.put(at + 1, (byte) STATIC_HANDLE);
            }
            int interfaces = poolEnd + 6;
            int methods = visitMembers(interfaces + 2 + 2 * file.getChar(interfaces));
            visitMembers(methods);
        }
        file.putChar(COUNT_AT, (char) count);
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        result.write(file.array(), 0, poolEnd);
        added.writeTo(result);
        result.write(file.array(), poolEnd, file.limit() - poolEnd);
        return result.toByteArray();
    }

    private void redirect(int index, int at) throws IOException {
        int owner = file.getChar(constants[file.getChar(at + 1)] + 1);
        int name = file.getChar(constants[file.getChar(at + 3)] + 1);
        String member = text(owner) + "." + text(name);
        if (VIRTUAL.contains(member)) {
            file.putChar(at + 3, add(NAME_AND_TYPE, name, add("(Ljava/lang/Runtime;I)V")));
            nowStatic.add(index);
        } else if (!STATIC.contains(member)) {
            return;
        }
        file.putChar(at + 1, add(CLASS, add("tenguess/Run")));
    }

    private String text(int index) {
        return new String(file.array(), constants[index] + 3, file.getChar(constants[index] + 1), ISO_8859_1);
    }

    private char add(String text) throws IOException {
        adding.writeByte(UTF8);
        adding.writeUTF(text);
        return (char) count++;
    }

    private char add(int tag, int... indexes) throws IOException {
        adding.writeByte(tag);
        for (int index : indexes) adding.writeChar(index);
        return (char) count++;
    }

    /** Goes through the table of fields or of methods, and returns where it ends. */
    private int visitMembers(int table) {
        int at = table + 2;
        for (int members = file.getChar(table); members > 0; members--) {
            int attributes = file.getChar(at + 6);
            for (at += 8; attributes > 0; attributes--, at += 6 + file.getInt(at + 2)) {
                if (text(file.getChar(at)).equals("Code")) visitCode(at + 14, file.getInt(at + 10));
            }
        }
        return at;
    }

    private void visitCode(int start, int length) {
        for (int at = start; at < start + length; ) {
            int opcode = file.get(at) & 0xFF;
            if (opcode == INVOKEVIRTUAL && nowStatic.contains((int) file.getChar(at + 1))) {
                file.put(at, (byte) INVOKESTATIC);
            }
            int operands = start + (at - start + 4 & ~3); // A switch aligns them.
            at = switch (opcode) {
                case TABLESWITCH -> operands + 16 + 4 * (file.getInt(operands + 8) - file.getInt(operands + 4));
                case LOOKUPSWITCH -> operands + 8 + 8 * file.getInt(operands + 4);
                case WIDE -> at + ((file.get(at + 1) & 0xFF) == IINC ? 6 : 4);
                default -> at + INSTRUCTION_SIZES.charAt(opcode) - '0';
            };
        }
    }
}
