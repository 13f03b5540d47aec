#include "report/text/project.h"

#include "report/wording.h"

enum { LIST_WIDTH = 200 };

static const char *const omission_words[OMISSION_COUNT] = {
    [OMIT_NOT_INSTALLED] = "headers and libraries that are not installed",
    [OMIT_INTERNAL] = "headers that seem internal",
    [OMIT_THIRD_PARTY] = "contributed or third-party",
    [OMIT_TESTS] = "tests, examples or docs",
    [OMIT_TOOLS] = "the project's tools",
    [OMIT_NOT_SOURCE] = "built, hidden or ignored",
};

static void write_list(Terminal *terminal, const char *label, const StrVec *items) {
    if (items->count)
        terminal_line(terminal, STYLE_PLAIN, "  %-9s %s", str_format("%s:", label),
                      word_list(LIST_OF(*items), terminal->verbose ? SIZE_MAX : LIST_WIDTH));
}

void project_write_text(const Project *project, const char *file, bool has_snapshot,
                        Terminal *terminal) {
    terminal_line(terminal, STYLE_BOLD, "Wrote %s%s%s", file, has_snapshot ? " and " : "",
                  has_snapshot ? project->baseline.items[0] : "");
    write_list(terminal, "inputs", &project->inputs);
    write_list(terminal, "headers", &project->headers);
    write_list(terminal, "installed", &project->installed);
    write_list(terminal, "modules", &project->modules);
    write_list(terminal, "baseline", &project->baseline);
    bool has_heading = false;
    for (Omission omission = 0; omission < OMISSION_COUNT; omission++) {
        if (project->left_out[omission].count && !has_heading)
            terminal_line(terminal, STYLE_BOLD, "Left out, unless a public header includes it");
        has_heading |= project->left_out[omission].count > 0;
        write_list(terminal, omission_words[omission], &project->left_out[omission]);
    }
    if (project->is_install_unclear)
        terminal_line(terminal, STYLE_YELLOW,
                      "The build scripts do not show every header that they install, so the rest "
                      "were chosen by their folders. Look over the lists.");
    if (project->may_need_build)
        terminal_line(terminal, STYLE_YELLOW,
                      "No built library was found, so exports are not checked. For that, build, "
                      "remove what was written, and run this again.");
    if (starts_with(project->baseline.items[0], "git:.@"))
        terminal_line(terminal, STYLE_PLAIN,
                      "CI must fetch the history and its tags: 'fetch-depth: 0' on GitHub, "
                      "'GIT_DEPTH: 0' on GitLab.");
    terminal_line(terminal, STYLE_PLAIN, "Commit %s, and run 'sigtrail check' before each merge.",
                  has_snapshot ? "both" : "it");
}
