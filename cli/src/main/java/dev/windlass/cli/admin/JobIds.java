package dev.windlass.cli.admin;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The jobs that a command names one by one. */
final class JobIds {
    @Parameters(paramLabel = "ID", description = "The jobs, unless filters choose them.")
    List<String> values = new ArrayList<>();
}
