#include <glib/gstdio.h>

#include "ember-code-map.h"
#include "ember-text-symbols.h"

enum
{
  FIRST = 1,
  SECOND,
  THIRD
};

static void
test_a_range_excludes_its_end (void)
{
  g_autoptr (EmberCodeMap) map = ember_code_map_new ();

  ember_code_map_note_alive (map, (EmberCodeRange){ 0x2000, 0x10, SECOND });
  ember_code_map_note_alive (map, (EmberCodeRange){ 0x1000, 0x10, FIRST });
  g_assert_cmpuint (ember_code_map_lookup (map, 0xfff, 0), ==, 0);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1000, 0), ==, FIRST);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x100f, 0), ==, FIRST);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1010, 0), ==, 0);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x2008, 0), ==, SECOND);
}

static void
test_a_reused_address_goes_by_time (void)
{
  g_autoptr (EmberCodeMap) map = ember_code_map_new ();

  ember_code_map_unload (map, (EmberCodeRange){ 0x1000, 0x100, FIRST }, 10);
  ember_code_map_load (map, (EmberCodeRange){ 0x1040, 0x20, SECOND }, 20);
  ember_code_map_unload (map, (EmberCodeRange){ 0x1040, 0x20, SECOND }, 30);
  ember_code_map_note_alive (map, (EmberCodeRange){ 0x1000, 0x60, THIRD });
  g_assert_cmpuint (ember_code_map_count_unloads (map), ==, 2);
  g_assert_true (ember_code_map_may_have_changed (map, 0x1050, 25));
  g_assert_false (ember_code_map_may_have_changed (map, 0x1050, 31));
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1050, 5), ==, FIRST);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1050, 25), ==, SECOND);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1050, 35), ==, THIRD);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1080, 5), ==, FIRST);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1080, 35), ==, 0);
}

static void
test_a_load_replaces_what_was_there (void)
{
  g_autoptr (EmberCodeMap) map = ember_code_map_new ();

  ember_code_map_load (map, (EmberCodeRange){ 0x1000, 0x10, FIRST }, 10);
  ember_code_map_load (map, (EmberCodeRange){ 0x1000, 0x10, SECOND }, 20);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1000, 19), ==, FIRST);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1000, 20), ==, SECOND);
}

static void
test_code_can_run_before_its_event (void)
{
  g_autoptr (EmberCodeMap) map = ember_code_map_new ();

  ember_code_map_load (map, (EmberCodeRange){ 0x1000, 0x10, FIRST }, 10);
  g_assert_cmpuint (ember_code_map_lookup (map, 0x1000, 9), ==, FIRST);
}

static EmberTextSymbols *
read_kallsyms (const char *text)
{
  g_autofree char *path = NULL;
  EmberTextSymbols *symbols;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  symbols = ember_text_symbols_read_kallsyms (path, "", 0);
  g_unlink (path);
  return symbols;
}

static void
test_kernel_list_of_zeros_names_nothing (void)
{
  g_autoptr (EmberTextSymbols) shown = read_kallsyms ("ffffffff81000000 T schedule\n");
  g_autoptr (EmberTextSymbols) hidden = read_kallsyms ("0000000000000000 T schedule\n");

  g_assert_cmpstr (ember_text_symbols_lookup (shown, 0xffffffff81000010), ==, "schedule");
  g_assert_null (hidden);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/code-map/a-range-excludes-its-end", test_a_range_excludes_its_end);
  g_test_add_func ("/code-map/a-reused-address-goes-by-time", test_a_reused_address_goes_by_time);
  g_test_add_func ("/code-map/a-load-replaces-what-was-there", test_a_load_replaces_what_was_there);
  g_test_add_func ("/code-map/code-can-run-before-its-event", test_code_can_run_before_its_event);
  g_test_add_func ("/code-map/kernel-list-of-zeros-names-nothing", test_kernel_list_of_zeros_names_nothing);
  return g_test_run ();
}
