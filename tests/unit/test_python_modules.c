#include "analyzer/python/modules.h"
#include "support/file.h"
#include "support/path.h"
#include "support/scratch.h"
#include "tests/unit/unit.h"

#include <string.h>

/*
 * Makes the space-separated empty files and lists the modules of `input` among them. A package
 * ends in "/", or "*" if it has no file; "+" marks a stub and "!" a lone name.
 */
static Str modules_in(const char *files, const char *input) {
    AUTO(scratch_remove) Str root = NULL;
    assert_no_error(scratch_create(NULL, &root));
    for (const char *file = files; *file; file += strspn(file, " ")) {
        size_t length = strcspn(file, " ");
        Str path = path_join(root, str_intern_n(file, length));
        assert_no_error(folder_create(path_dirname(path)));
        assert_no_error(file_write(path, &(Text){0}));
        file += length;
    }
    AUTO(inventory_free) Inventory inventory = {0};
    assert_no_error(inventory_add(&inventory, path_join(root, input),
                                  &(InputOptions){.evidence = EVIDENCE_ALL}));
    AUTO_VEC ModuleList modules = {0};
    modules_find(&inventory, &modules);
    AUTO(text_free) Text text = {0};
    FOR_EACH (module, modules) {
        const char *package_mark = module->file ? "/" : "*";
        text_printf(&text, "%s%s%s%s%s", text.length ? " " : "", module->name,
                    module->is_package ? package_mark : "", module->stub ? "+" : "",
                    module->is_lone ? "!" : "");
    }
    return text_intern(&text);
}

#define assert_modules(files, input, expected)                                                     \
    assert_string_equal(modules_in(files, input), expected)

TEST(a_wheel_offers_all_that_it_installs) {
    assert_modules("d-1.dist-info/RECORD d/__init__.py d/tests/t.py d/not-a-name.py six.py "
                   "d-1.data/purelib/extra.py d-1.data/scripts/run.py d/__pycache__/x.py",
                   ".", "d/ d.tests* d.tests.t extra six");
}

TEST(native_packages_offer_their_site_folders_only) {
    assert_modules(
        "info/index.json lib/python3.11/site-packages/d/__init__.py lib/python3.11/os.py "
        "bin/run.py share/gdb/d/__init__.py extras/x.py",
        ".", "d/ os");
    assert_modules("usr/lib/python3/dist-packages/d/a.py usr/share/d/b.py", ".", "d* d.a");
    assert_modules("lib/printers.py bin/run.py", ".", "");
    assert_modules("Makefile src/d.h src/device/generate.py", ".", "");
}

TEST(a_checkout_offers_its_packages) {
    assert_modules("setup.py conftest.py train.py ns/core/__init__.py ns/core/tools/a.py "
                   "tests/__init__.py tools/__init__.py tasks/run.py docs/conf.py .tox/a.py "
                   "build/lib/ns/core/__init__.py 3rdparty/x/setup.py 3rdparty/x/x/__init__.py "
                   "env/pyvenv.cfg env/lib/python3.11/site-packages/pip/__init__.py",
                   ".", "ns* ns.core/ ns.core.tools* ns.core.tools.a");
    assert_modules("pyproject.toml src/d/__init__.py src/e.py utils/check.py", ".", "d/ e");
    assert_modules("python/setup.py python/d/__init__.py python/tests/t.py", ".", "d/");
    assert_modules("libs/one/pyproject.toml libs/one/src/d/__init__.py", ".", "d/");
    assert_modules("setup.py six.py tests/__init__.py", ".", "six");
}

TEST(a_plain_folder_offers_its_modules) {
    assert_modules("a.py ns/b.py tools/__init__.py tests/t.py", ".", "a ns* ns.b tools/");
}

TEST(a_package_folder_has_its_full_name) {
    const char *files = "d/__init__.py d/sub/__init__.py d/sub/a.py d/other.py";
    assert_modules(files, "d", "d/! d.other d.sub/ d.sub.a");
    assert_modules(files, "d/sub", "d*! d.sub/ d.sub.a");
    assert_modules("d-1.0/__init__.py", "d-1.0", "d/!");
}

TEST(a_lone_file_is_a_module) {
    assert_modules("layer.py", "layer.py", "layer!");
    assert_modules("layer-1.0.pyi", "layer-1.0.pyi", "layer+!");
    assert_modules("d/__init__.py", "d/__init__.py", "d/!");
}

TEST(stubs_join_their_modules) {
    assert_modules("d/__init__.py d/a.py d/a.pyi d/_C.pyi d-stubs/__init__.pyi e-stubs/b.pyi", ".",
                   "d/+ d._C+ d.a+ e* e.b+");
}

TEST(namesakes_hide_each_other_as_in_python) {
    assert_modules("a.py a/__init__.py a/x.py b.py b/y.py", ".", "a/ a.x b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wheel_offers_all_that_it_installs),
        cmocka_unit_test(native_packages_offer_their_site_folders_only),
        cmocka_unit_test(a_checkout_offers_its_packages),
        cmocka_unit_test(a_plain_folder_offers_its_modules),
        cmocka_unit_test(a_package_folder_has_its_full_name),
        cmocka_unit_test(a_lone_file_is_a_module),
        cmocka_unit_test(stubs_join_their_modules),
        cmocka_unit_test(namesakes_hide_each_other_as_in_python),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
