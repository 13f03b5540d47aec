/* The first part names a parser, and the second is its input. */
#include "analyzer/common/c_conditions.h"
#include "analyzer/headers/configuration.h"
#include "analyzer/headers/header_set.h"
#include "analyzer/headers/inline_uses.h"
#include "analyzer/headers/templates.h"
#include "analyzer/headers/uncalled.h"
#include "consumers/c/sources.h"
#include "consumers/python/notebook.h"
#include "consumers/requirements.h"
#include "consumers/scripts/architectures.h"
#include "packages/metadata.h"
#include "packages/registry/sources.h"
#include "packages/registry/wheel_date.h"
#include "packages/registry/wheels.h"
#include "signatures/model/build_traits.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/cxx/substitution.h"
#include "signatures/model/library_name.h"
#include "signatures/model/snapshot_format.h"
#include "support/encoding.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"
#include "workflows/track/presets.h"

#include <stdlib.h>
#include <string.h>

static void split_demangled(const Demangled *demangled) {
    AUTO_VEC StrVec types = {0};
    demangled_parameters(demangled, &types);
    REQUIRE(ends_with(demangled->name, cxx_leaf(demangled->name)));
    cxx_parent(demangled->name);
    cxx_without_arguments(demangled->name);
    cxx_is_detail(demangled->name);
}

/* Each line is a symbol, mangled or not, or a file's name. */
static void read_names(Text *text) {
    Str previous = str_intern("");
    for (char *rest = text->bytes, *line; (line = strsep(&rest, "\n"));) {
        Str name = str_intern(line);
        bool is_instance;
        demangle_name(name, &is_instance);
        if (is_mangled(name)) {
            mangled_is_local(name);
            mangled_string_abi(name);
            demangle_with_abi(name);
        }
        Demangled demangled;
        if (!demangle(name, &demangled))
            demangled = demangled_from_text(name);
        split_demangled(&demangled);
        AUTO_VEC SubstitutionVec found = {0};
        substitutions_between(previous, demangled.text, &found);
        FOR_EACH (substitution, found)
            substitution_apply(*substitution, previous);
        previous = demangled.text;
        library_name(name);
        Identity identity = identity_of_name(name);
        REQUIRE(!identity.package == !identity.version);
    }
}

static size_t count_lines(const char *text) {
    size_t count = 1;
    for (; *text; text++)
        count += *text == '\n' && text[1];
    return count;
}

/* The scans that follow a parse look in the text for what it found: here always the same. */
static void scan_for_uses(const HeaderSet *set) {
    static const char declared[] =
        SNAPSHOT_MAGIC "1\n"
                       "release\n"
                       "evidence headers\n"
                       "source detail::State scope=tag struct private file=foo.h\n"
                       "  field count type=int\n"
                       "source detail::run function type=int private file=foo.h\n"
                       "end\n";
    AUTO(snapshot_free) Snapshot found = {0};
    require_success(snapshot_parse(declared, strlen(declared), &found));
    FOR_EACH (entity, found.entities)
        entity->link_name = entity->name;
    mark_inline_uses(set, &found);
    mark_uncalled(set, &found);
}

static void read_header(Text *text) {
    AUTO(text_free) Text filled = {0};
    template_fill(text->bytes, &filled);
    REQUIRE(count_lines(text_string(&filled)) == count_lines(text->bytes));
    for (CLexer lexer = {text->bytes, true}; *lexer.at; lexer.in_directive = true)
        c_tokens_respace(&lexer, NULL);

    AUTO(inventory_free) Inventory inventory = {0};
    AUTO(header_set_free) HeaderSet set = {0};
    AUTO(snapshot_free) Snapshot release = {0};
    VEC_PUSH(&inventory.files, fuzz_file(text, FILE_HEADER, "include/foo.h"));
    VEC_PUSH(&inventory.package_files, inventory.files.items[0].path);
    require_success(header_set_build(&set, &inventory, &(HeaderOptions){0}, &release));
    scan_for_uses(&set);
    AUTO(forecast_free) Forecast forecast =
        forecast_new(&set, (Configuration){.language = LANGUAGE_CXX});
    AUTO_VEC StrVec switches = {0};
    FOR_EACH (header, set.headers)
        for (int branch = 0; (size_t)branch < (*header)->structure.branches.count; branch++) {
            forecast_branch(&forecast, *header, branch, &switches);
            branch_is_dead(*header, branch);
        }
}

static CMeaning meaning_of(void *macros, Str name) {
    return (CMeaning){starts_with(name, "LIB_") ? UP_TO_VERSION : CERTAIN, map_get(macros, name)};
}

static CValue has_header(void *macros, Str name) {
    (void)macros;
    return (CValue){CERTAIN, ends_with(name, ".h")};
}

static void add_consumer_file(Consumer *consumer, ConsumerFileKind kind, const Text *text,
                              const char *name) {
    InputFile file = fuzz_file(text, FILE_HEADER, name);
    VEC_PUSH(&consumer->files, (ConsumerFile){kind, file.path, file.name, false, false});
}

static void read_consumer(Text *text) {
    AUTO(consumer_free) Consumer consumer = {0};
    AUTO(c_sources_free) CSources sources = {0};
    AUTO_VEC GapVec gaps = {0};
    AUTO(map_free) Map macros = {0};
    add_consumer_file(&consumer, CONSUMER_C, text, "main.cpp");
    c_sources_read(&consumer, &sources, &gaps);
    FOR_EACH (file, sources.files)
        FOR_EACH (directive, file->directives) {
            REQUIRE(directive->region <= sources.regions);
            if (directive->kind == DIRECTIVE_DEFINE)
                map_put(&macros, directive->name, &directive->macro);
            else if (directive->kind == DIRECTIVE_IF || directive->kind == DIRECTIVE_ELIF)
                c_condition_value(directive->macro.body,
                                  &(CEnvironment){meaning_of, has_header, &macros});
        }
}

static void read_requirements(Text *text) {
    static const char *const names[] = {
        "requirements.txt", "pyproject.toml",        "setup.py", "setup.cfg", "Pipfile",
        "environment.yml",  "a-1.dist-info/METADATA"};
    AUTO(consumer_free) Consumer consumer = {0};
    AUTO_VEC RequirementVec requirements = {0};
    AUTO_VEC GapVec gaps = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_consumer_file(&consumer, CONSUMER_REQUIREMENTS, text, names[i]);
    requirements_read(&consumer, &requirements, &gaps);
    FOR_EACH (requirement, requirements)
        REQUIRE(*requirement->name && requirement->specifier);
    Identity identity = identity_of_folder(fuzz_folder());
    REQUIRE(!identity.package == !identity.version);
}

/* As each kind of package describes itself, in a folder of its own. */
static void read_metadata_files(Text *text) {
    static const char *const names[] = {"conda/info/index.json", "debian/DEBIAN/control",
                                        "wheel/a-1.dist-info/METADATA", "source/PKG-INFO"};
    AUTO(arena_free) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        fuzz_file(text, FILE_HEADER, names[i]);
        Str folder = path_join(fuzz_folder(), str_before(names[i], "/"));
        Identity identity = identity_of_folder(folder);
        REQUIRE(!identity.package == !identity.version);
        ReleaseRequirements requirements = requirements_of_folder(folder, &arena);
        FOR_EACH (item, requirements.items)
            REQUIRE(*item);
    }
    Str path = fuzz_file(text, FILE_HEADER, "a-1.whl").path, date = wheel_date(path);
    REQUIRE(!date || str_length(date) == strlen("2020-01-01"));
    identity_of_rpm(path);
}

static void read_scripts(Text *text) {
    AUTO(consumer_free) Consumer consumer = {0};
    AUTO_VEC ArchitectureUseVec uses = {0};
    AUTO_VEC GapVec gaps = {0};
    add_consumer_file(&consumer, CONSUMER_PYTHON, text, "setup.py");
    add_consumer_file(&consumer, CONSUMER_SCRIPT, text, "CMakeLists.txt");
    add_consumer_file(&consumer, CONSUMER_SCRIPT, text, "Makefile");
    architectures_read(&consumer, &uses, &gaps);
    FOR_EACH (use, uses)
        REQUIRE(use->line && strpbrk(use->name, "0123456789"));
}

static void read_notebook(Text *text) {
    AUTO(text_free) Text code = {0};
    if (!notebook_read(fuzz_file(text, FILE_HEADER, "study.ipynb").path, &code))
        REQUIRE(!code.length || code.bytes[code.length - 1] == '\n');
}

static void read_presets(Text *text) {
    /* Naming such a source runs git, and a target starts no program. */
    encoding_clean(text);
    if (memmem(text->bytes, text->length, "git:", strlen("git:")))
        return;
    fuzz_file(text, FILE_HEADER, "sigtrail/presets.ini");
    setenv("XDG_CONFIG_HOME", fuzz_folder(), true);
    AUTO(preset_free) Preset preset = {0};
    if (!preset_find(str_intern("own"), &preset))
        REQUIRE(preset.package && preset.recipes.count);
}

/* As an index's page, as a client's settings, and line by line as files and dependencies. */
static void read_registry(Text *text) {
    AUTO(wheel_index_free) WheelIndex index = {0};
    Str name = str_intern("demo-lib");
    wheel_index_scan(&index, name, text->bytes, text->length, true);
    FOR_EACH (wheel, index.wheels)
        REQUIRE(wheel->name == name && is_digit(*wheel->version));
    wheels_choose(&index.wheels, str_intern("1.0"), (BuildTarget){.is_source_only = true});

    Str settings = fuzz_file(text, FILE_HEADER, "settings").path;
    setenv("PIP_CONFIG_FILE", settings, true);
    setenv("UV_CONFIG_FILE", settings, true);
    setenv("CONDARC", settings, true);
    pypi_sources(name);
    conda_sources(name);

    BuildTraits previous = {0};
    for (char *rest = text->bytes, *line; (line = strsep(&rest, "\n"));) {
        Str item = str_intern(line);
        ReleaseRequirements depends = {.ecosystem = str_intern("conda"), .items = {&item, 1}};
        BuildTraits traits = build_traits_of(line, &depends);
        BuildDifference difference = build_difference(previous, traits);
        for (BuildTrait trait = 0; trait < TRAIT_COUNT; trait++)
            REQUIRE(!difference.old.values[trait] == !difference.new.values[trait]);
        previous = traits;
    }
}

void fuzz(const char *bytes, size_t size) {
    static const struct {
        const char *name;
        void (*read)(Text *text);
    } parsers[] = {{"names\n", read_names},
                   {"header\n", read_header},
                   {"consumer\n", read_consumer},
                   {"requirements\n", read_requirements},
                   {"scripts\n", read_scripts},
                   {"presets\n", read_presets},
                   {"notebook\n", read_notebook},
                   {"registry\n", read_registry},
                   {"metadata\n", read_metadata_files}};
    Parts parts = {bytes, bytes + size};
    AUTO(text_free) Text name = parts_next(&parts), text = parts_next(&parts);
    for (size_t i = 0; i < COUNT_OF(parsers); i++)
        if (str_equal(name.bytes, parsers[i].name))
            parsers[i].read(&text);
}
