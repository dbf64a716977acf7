package dev.floe.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.impl.DefaultParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Holds the code, commands and links of every page against the product. */
class PagesTest {
    private static final String ALL_PAGES = "dev.floe.cli.manual.Page#all";
    private static final String LINK = "]\\(([^):]+)\\)";
    private static final Pattern FLOE_ARGUMENTS = Pattern.compile("(?:^|[\\s(/])floe ([^|<>;&)#]+)");

    /** A block of an unknown kind would escape the other tests. */
    @ParameterizedTest
    @MethodSource(ALL_PAGES)
    void everyBlockNamesItsLanguage(Page page) {
        assertThat(page.prose()).doesNotContain("```", "~~~").doesNotContainPattern("\n\n {4}");
        assertThat(page.blocks()).extracting(Page.Block::language).isSubsetOf("java", "sh", "console", "text", "xml");
    }

    @ParameterizedTest
    @MethodSource(ALL_PAGES)
    void everyJavaBlockIsPartOfAnExampleThatIsRun(Page page) throws IOException {
        List<String> examples = ExamplesIT.sources().stream().map(Page::textOf).toList();
        assertThat(page.blocksIn("java"))
                .as("blocks that are in no file of docs/examples")
                .allMatch(block -> examples.stream().anyMatch(example -> isExcerpt(block, example)));
    }

    /** Only indentation may differ, and a line of {@code // ...} stands for any lines. */
    private static boolean isExcerpt(String block, String example) {
        String lines = block.lines()
                .map(String::strip)
                .map(line -> line.equals("// ...") ? "(?s:.*?\n)" : " *" + Pattern.quote(line) + "\n")
                .collect(Collectors.joining());
        return Pattern.compile("(?m)^" + lines).matcher(example).find();
    }

    @ParameterizedTest
    @MethodSource(ALL_PAGES)
    void everyCommandLineParses(Page page) {
        Stream<String> scripts = page.blocksIn("sh").flatMap(PagesTest::shellLines);
        Stream<String> typed =
                page.blocksIn("console").flatMap(PagesTest::shellLines).filter(line -> line.startsWith("$ "));
        assertThat(Stream.concat(scripts, typed).flatMap(PagesTest::mistakes)).isEmpty();
    }

    /** In prose a command may be partial, or have placeholders for its values. */
    @ParameterizedTest
    @MethodSource(ALL_PAGES)
    void everyCommandAndOptionInTheProseExists(Page page) {
        assertThat(page.find("`([^`]+)`").flatMap(PagesTest::mistakes))
                .filteredOn(UnmatchedArgumentException.class::isInstance)
                .isEmpty();
    }

    private static Stream<String> shellLines(String block) {
        return block.replace("\\\n", " ").lines();
    }

    private static Stream<Exception> mistakes(String line) {
        return FLOE_ARGUMENTS.matcher(line).results().flatMap(match -> {
            String[] words =
                    new DefaultParser().parse(match.group(1).strip(), 0).words().toArray(String[]::new);
            CommandLine floe = Commands.toRun(words);
            floe.getCommandSpec().parser().collectErrors(true);
            floe.getSubcommands()
                    .values()
                    .forEach(command -> command.getCommandSpec().parser().collectErrors(true));
            return Stream.iterate(floe.parseArgs(words), Objects::nonNull, ParseResult::subcommand)
                    .flatMap(parsed -> parsed.errors().stream());
        });
    }

    @Test
    void theChecksFindMistakes() {
        assertThat(mistakes("$ floe whyy App")).singleElement().isInstanceOf(UnmatchedArgumentException.class);
        assertThat(mistakes("mpirun floe exec --nmae a App.java")).isNotEmpty();
        assertThat(mistakes("./floe run -n many App.java | less")).isNotEmpty();
        assertThat(mistakes("floe ps --jsno")).singleElement().isInstanceOf(UnmatchedArgumentException.class);
        assertThat(isExcerpt("a();\n// ...\nc();\n", "  a();\n  b();\n  c();\n"))
                .isTrue();
        assertThat(isExcerpt("a();\nc();\n", "  a();\n  b();\n  c();\n")).isFalse();
        assertThat(isExcerpt("a();\n", "  // a();\n")).isFalse();
    }

    @ParameterizedTest
    @MethodSource(ALL_PAGES)
    void everyLinkLeadsToAFileAndAHeading(Page page) {
        assertThat(page.find(LINK)).allMatch(link -> {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            return Files.exists(target)
                    && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
        });
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        List<Page> pages = Page.all();
        Page readme = pages.getFirst();
        assertThat(readme.find(LINK).map(link -> link.replaceFirst("#.*", "")).map(readme.file()::resolveSibling))
                .containsAll(pages.stream().skip(1).map(Page::file).toList());
    }
}
