package dev.floe.cli.launch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Hands the compiler its files as editors really save them, and notes which it read. */
final class CompilerInputs extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<Path, byte[]> read = new LinkedHashMap<>();

    CompilerInputs(StandardJavaFileManager files) {
        super(files);
    }

    Map<Path, byte[]> read() {
        return read;
    }

    JavaFileObject mainFile(Path source) {
        return new Input(fileManager.getJavaFileObjects(source).iterator().next(), true);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
            boolean users = location == StandardLocation.SOURCE_PATH || location == StandardLocation.CLASS_PATH;
            files.add(users && "file".equals(file.toUri().getScheme()) ? new Input(file, false) : file);
        }
        return files;
    }

    /** Ranks run from the class path, so a {@code module-info.java} beside the sources has no say. */
    @Override
    public @Nullable JavaFileObject getJavaFileForInput(Location location, String className, Kind kind)
            throws IOException {
        boolean hidden = location == StandardLocation.SOURCE_PATH && className.equals("module-info");
        return hidden ? null : super.getJavaFileForInput(location, className, kind);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return super.inferBinaryName(location, file instanceof Input input ? input.original() : file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a.toUri().equals(b.toUri());
    }

    private static String decode(byte[] bytes) {
        boolean utf16 = bytes.length >= 2 && (bytes[0] == -1 || bytes[0] == -2);
        String text;
        try {
            Charset charset = utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
            text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUnicode) {
            text = new String(bytes, Charset.forName("windows-1252"));
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private final class Input extends ForwardingJavaFileObject<JavaFileObject> {
        private final boolean main;

        Input(JavaFileObject file, boolean main) {
            super(file);
            this.main = main;
        }

        JavaFileObject original() {
            return fileObject;
        }

        /** The main file need not be named after its public class. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return main ? !simpleName.endsWith("-info") : super.isNameCompatible(simpleName, kind);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return decode(content());
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return new ByteArrayInputStream(content());
        }

        private byte[] content() throws IOException {
            Path path = fileManager.asPath(fileObject).toAbsolutePath().normalize();
            byte[] content = Files.readAllBytes(path);
            read.put(path, content);
            return content;
        }
    }
}
