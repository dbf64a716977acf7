package dev.floe.cli.watch;

/** The input file of the HPC Challenge benchmark, which goes by the order of its lines. */
final class HpccInput {
    private HpccInput() {}

    static String forTwoRanks(int order) {
        return String.join(
                "\n",
                "title",
                "title",
                "unused",
                "8",
                "1",
                Integer.toString(order),
                "1",
                "80",
                "0",
                "1",
                "1",
                "2",
                "16.0",
                "1",
                "2",
                "1",
                "4",
                "1",
                "2",
                "1",
                "1",
                "1",
                "1",
                "1",
                "1",
                "2",
                "64",
                "0",
                "0",
                "1",
                "8",
                "ignored",
                "0",
                "1200",
                "0",
                "40",
                "");
    }
}
