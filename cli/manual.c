#include "cli/command.h"
#include "cli/markup.h"
#include "cli/option_table.h"

#include <string.h>

/* These groups get a section of their own instead of being repeated for each command. */
enum { SHARED_GROUPS = OPTIONS_COMMON | OPTIONS_READING };

/* A list ends with a NULL term. */
typedef struct Item {
    const char *term, *meaning;
} Item;

static const Item inputs[] = {
    {"PATH", "a library, header, Python file, snapshot, folder or archive (.whl, .conda, .tar.*, "
             ".zip, .deb, .rpm)"},
    {"pypi:NAME==VERSION[=cpXY]", "a wheel, fetched with pip or uv"},
    {"conda:NAME=VERSION[=BUILD]", "a package, fetched with micromamba, mamba or conda"},
    {"git:REPO@REF", "a tag, branch or commit"},
    {"PACKAGE@VERSION[/VARIANT]", "a release in the database"},
    {"STACK", "many packages: an environment, a root file system, a saved image or a file of pins"},
    {0},
};

static const Item variables[] = {
    {"SIGTRAIL_DB", "the database, unless --db is given"},
    {"SIGTRAIL_INDEX", "the index, unless --index is given; a URL is used only with --fetch"},
    {"SIGTRAIL_CACHE", "the cache folder"},
    {"SIGTRAIL_LIBCLANG", "the libclang to load, instead of the bundled or the newest one"},
    {"SIGTRAIL_LIMITS", "limits on inputs, written as for --limit, which overrides them"},
    {"VIRTUAL_ENV", "the stack that doctor checks by default"},
    {"CONDA_PREFIX",
     "the next such stack; also where libclang is looked for if the system has none"},
    {"LD_LIBRARY_PATH", "where doctor looks for libraries, unless the stack is an image or pins"},
    {"SSL_CERT_FILE", "the certificates that an index on the web is checked against"},
    {"XDG_DATA_HOME", "replaces ~/.local/share"},
    {"XDG_CACHE_HOME", "replaces ~/.cache"},
    {"XDG_CONFIG_HOME", "replaces ~/.config"},
    {"TMPDIR", "where archives are unpacked (default: /tmp)"},
    {"NO_COLOR", "if not empty, no colour unless --color asks for it"},
    {"TERM", "if it is dumb, neither colour nor a progress line"},
    {0},
};

static const Item files[] = {
    {".sigtrail.yml",
     "what check compares and accepts; the nearest at or above the working folder"},
    {"~/.local/share/sigtrail/sigtrail.db", "the database, made by the first write"},
    {"~/.cache/sigtrail/", "downloads, git clones and analysis results; safe to "
                           "delete between runs"},
    {"~/.config/sigtrail/presets.ini", "your own presets for track"},
    {0},
};

static const Item statuses[] = {
    {"0", "done, and nothing breaks"},
    {"1", "a break at or above --fail-on, a query with no match, no version that works, or a "
          "damaged database in db verify"},
    {"2", "an error"},
    {"3", "could not tell: the sides share no evidence, check lost evidence that its baseline had, "
          "or --require is not met; a proven break outranks this"},
    {0},
};

static void write_items(const Markup *markup, const char *terms, const Item *items, Text *out) {
    markup->list(out, terms);
    for (; items->term; items++)
        markup->item(out, items->term, items->meaning);
}

static void write_options(const Markup *markup, unsigned groups, Text *out) {
    if (groups)
        markup->list(out, "Option");
    FOR_EACH (option, all_options)
        if (option->group & groups)
            markup->item(out, option_usage(option),
                         option->help ? option->help
                                      : "one of the command's formats (default: text)");
}

/* Blank lines separate a description's paragraphs, and the last paragraph holds the examples. */
static void write_description(const Markup *markup, const char *description, Text *out) {
    for (const char *end; (end = strstr(description, "\n\n")); description = end + 2)
        markup->paragraph(out, str_intern_n(description, (size_t)(end - description)));
    AUTO(text_free) Text examples = {0};
    for (const char *line = description; (line = strstr(line, "\n  ")); line++)
        text_printf(&examples, "%s%.*s", examples.length ? "\n" : "", (int)strcspn(line + 3, "\n"),
                    line + 3);
    markup->paragraph(out, "Examples:");
    markup->code(out, text_string(&examples));
}

static void write_command(const Markup *markup, const Command *command, Text *out) {
    markup->subsection(out, command->name);
    markup->code(out, usage_of(command));
    write_description(markup, command->description, out);
    write_options(markup, command->option_groups & ~(unsigned)SHARED_GROUPS, out);
    bool reads = command->option_groups & OPTIONS_READING;
    markup->paragraph(out, str_format("%sFormats: %s.", reads ? "Takes the reading options. " : "",
                                      format_list(formats_of(command))));
}

static Error *run(const Options *options, Outcome *outcome) {
    const Markup *markup = options->format == FORMAT_MARKDOWN ? &markdown_markup : &man_markup;
    Text *out = &outcome->text;
    markup->title(out, PROGRAM_SUMMARY);
    markup->section(out, "Synopsis");
    markup->code(out, PROGRAM_USAGE "\nsigtrail --help | --version");
    markup->paragraph(out, "Options may stand anywhere before a lone --. Results go to standard "
                           "output; progress\nand warnings go to standard error.");
    markup->list(out, "Command");
    FOR_EACH (command, all_commands)
        markup->item(out, (*command)->name, (*command)->summary);
    markup->section(out, "Inputs");
    markup->paragraph(out, "Several inputs on one side make one release. None is ever executed.");
    write_items(markup, "Input", inputs, out);
    markup->section(out, "Commands");
    FOR_EACH (command, all_commands)
        write_command(markup, *command, out);
    markup->section(out, "Reading options");
    write_options(markup, OPTIONS_READING, out);
    markup->section(out, "Common options");
    write_options(markup, OPTIONS_COMMON, out);
    markup->section(out, "Environment");
    write_items(markup, "Variable", variables, out);
    markup->paragraph(out, "pip, conda and git run with their own settings and variables.");
    markup->section(out, "Files");
    write_items(markup, "Path", files, out);
    markup->section(out, "Exit status");
    write_items(markup, "Status", statuses, out);
    return NULL;
}

const Command command_manual = {
    .name = "manual",
    .usage = "",
    .summary = "print the reference, as a man page or Markdown",
    .description =
        "Prints every command, option, variable, file and exit status, for man to show.\n\n"
        "Examples:\n"
        "  sigtrail manual | man -l -\n"
        "  sigtrail manual --format markdown\n",
    .formats = FORMAT_BIT(MARKDOWN),
    .has_no_json = true,
    .run = run,
};
