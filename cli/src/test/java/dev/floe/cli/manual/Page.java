package dev.floe.cli.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, split into its fenced blocks and the prose around them. */
record Page(Path file, String prose, List<Block> blocks) {
    static final Path DOCS = Path.of("../docs");

    private static final Pattern FENCED = Pattern.compile("(?ms)^ *(```+|~~~+)(\\w*)\\n(.*?)^ *\\1$");

    record Block(String language, String text) {}

    static List<Page> all() throws IOException {
        try (Stream<Path> files = Files.walk(DOCS)) {
            return Stream.concat(Stream.of(DOCS.resolveSibling("README.md")), files.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(Page::read)
                    .toList();
        }
    }

    static Page read(Path file) {
        List<Block> blocks = new ArrayList<>();
        String prose = FENCED.matcher(textOf(file)).replaceAll(block -> {
            blocks.add(new Block(block.group(2), block.group(3)));
            return "";
        });
        return new Page(file, prose, blocks);
    }

    static String textOf(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Stream<String> blocksIn(String language) {
        return blocks.stream().filter(block -> block.language.equals(language)).map(Block::text);
    }

    /** The first group of each match in the prose. */
    Stream<String> find(String regex) {
        return Pattern.compile(regex).matcher(prose).results().map(match -> match.group(1));
    }

    /** The anchors that GitHub gives the headings. */
    List<String> anchors() {
        return find("(?m)^#+ (.*)")
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
