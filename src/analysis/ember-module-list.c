#include "ember-module-list.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-warnings.h"

/* Nearly every profile has a few samples in something without symbols. */
#define NOTABLE_SHARE 0.01
#define NAME_LIMIT 3

typedef struct
{
  const char *code;
  const char *status;
  const char *remedy;
} Wording;

#define GET_DEBUG_FILE                                                                                   \
  N_ ("Install its debug package, name the folder of its debug file with “--debug-dir”, or turn on " \
      "“--debuginfod”.")
#define GET_SAME_BUILD                                                                                          \
  N_ ("Name a copy of the recorded machine’s files with “--symfs”, or a folder that has this build with " \
      "“--debug-dir”.")
#define GET_PERF_MAP                                                                                         \
  N_ ("Have the runtime write a perf map (for .NET, set DOTNET_PerfMapEnabled=1), and keep perf-PID.map in " \
      "/tmp or beside the recording.")

static const Wording wordings[EMBER_N_MODULE_STATES] = {
  [EMBER_MODULE_HAS_LINES] = { "lines", N_ ("Symbols and lines") },
  [EMBER_MODULE_HAS_SYMBOLS] = { "symbols", N_ ("Symbols, but no lines or inlined calls"), GET_DEBUG_FILE },
  [EMBER_MODULE_STRIPPED] = { "stripped", N_ ("Stripped of its symbols"), GET_DEBUG_FILE },
  [EMBER_MODULE_NOT_FOUND] = { "not-found", N_ ("File not found"), GET_SAME_BUILD },
  [EMBER_MODULE_MISMATCHED] = { "mismatched", N_ ("File refused: its build id differs"), GET_SAME_BUILD },
  [EMBER_MODULE_UNVERIFIED] = { "unverified", N_ ("Named from a file that may be another build"),
                                N_ ("Record with “perf record --buildid-all”, so that the file can be "
                                    "checked.") },
  [EMBER_MODULE_JIT] = { "jit", N_ ("Generated code"), GET_PERF_MAP },
  [EMBER_MODULE_PRECOMPILED] = { "precompiled", N_ ("Precompiled .NET code, which perf maps leave out"),
                                 N_ ("Record with Emberline, or run the program with DOTNET_ReadyToRun=0.") },
  [EMBER_MODULE_KERNEL] = { "kernel", N_ ("Kernel"),
                            N_ ("Copy /proc/kallsyms as root on the recorded machine, and name the copy with "
                                "“--kallsyms”.") },
  [EMBER_MODULE_UNMAPPED] = { "unmapped", N_ ("Addresses outside any module"),
                              N_ ("Build with -fno-omit-frame-pointer, or record with “--call-graph "
                                  "dwarf”.") },
  [EMBER_MODULE_UNKNOWN] = { "unknown", N_ ("Not named in the trace"),
                             N_ ("Open the original recording, or convert it again where the symbols are.") },
};

static Wording
word (const EmberModuleRow *row)
{
  Wording wording = wordings[row->module.state];

  if (row->module.state == EMBER_MODULE_JIT && row->module.file[0] != '\0')
    return (Wording){ wording.code, N_ ("Generated code, named from a perf map"),
                      N_ ("What the map leaves out is mostly the runtime’s stubs.") };
  if (row->module.state == EMBER_MODULE_STRIPPED && g_str_has_prefix (row->module.name, "libc") &&
      strstr (row->module.name, "clr") != NULL)
    wording.remedy =
        N_ ("Download its debug file with “dotnet-symbol”, and name the folder with “--debug-dir”.");
  return wording;
}

const char *
ember_module_row_get_code (const EmberModuleRow *row)
{
  return word (row).code;
}

const char *
ember_module_row_get_status (const EmberModuleRow *row)
{
  return _ (word (row).status);
}

const char *
ember_module_row_get_remedy (const EmberModuleRow *row)
{
  return row->is_lacking && word (row).remedy != NULL ? _ (word (row).remedy) : NULL;
}

/* Functions know their module only by name, so modules of one name share a row, that of the worst.
 * Returns: (transfer full): the position of each row, plus 1, by name. */
static GHashTable *
add_recorded_modules (GArray *rows, const EmberNativeCode *native)
{
  GHashTable *positions = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < native->modules->len; i++)
    {
      const EmberModule *module = &g_array_index (native->modules, EmberModule, i);
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, module->name));

      if (position == 0)
        g_hash_table_insert (
            positions, (gpointer) module->name,
            GUINT_TO_POINTER (g_array_append_vals (rows, &(EmberModuleRow){ *module }, 1)->len));
      else if (module->state > g_array_index (rows, EmberModuleRow, position - 1).module.state)
        g_array_index (rows, EmberModuleRow, position - 1).module = *module;
    }
  return positions;
}

/* Returns: (transfer full): for each function that lacks a trusted name, its row's position plus 1. */
static guint *
find_lacking_functions (GArray *rows, const EmberIndex *index)
{
  g_autoptr (GHashTable) positions = add_recorded_modules (rows, index->native);
  guint *lacking = g_new0 (guint, index->functions->len);

  for (guint32 id = 1; id < index->functions->len; id++)
    {
      const EmberFunction *function = ember_index_function (index, id);
      gboolean is_unresolved = function->role == EMBER_ROLE_UNRESOLVED;
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, function->module));
      EmberModuleRow *row;

      if (position == 0 && is_unresolved)
        {
          position = g_array_append_vals (
                         rows, &(EmberModuleRow){ { function->module, "", "", "", EMBER_MODULE_UNKNOWN } }, 1)
                         ->len;
          g_hash_table_insert (positions, (gpointer) function->module, GUINT_TO_POINTER (position));
        }
      row = position > 0 ? &g_array_index (rows, EmberModuleRow, position - 1) : NULL;
      if (row != NULL && (is_unresolved || row->module.state == EMBER_MODULE_UNVERIFIED))
        {
          lacking[id] = position;
          row->is_lacking = TRUE;
          row->is_mine |= function->owner == EMBER_OWNER_MINE;
        }
    }
  return lacking;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const EmberModuleRow *first = a;
  const EmberModuleRow *second = b;

  if (first->self.weight != second->self.weight)
    return first->self.weight < second->self.weight ? 1 : -1;
  if (first->total.weight != second->total.weight)
    return first->total.weight < second->total.weight ? 1 : -1;
  return strcmp (first->module.name, second->module.name);
}

static GArray *
list_modules (const EmberIndex *index, const EmberCost *costs)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberModuleRow));
  g_autofree guint *lacking = find_lacking_functions (rows, index);
  g_autofree guint32 *nearest =
      g_new0 (guint32, index->stacks->len); /* the innermost stack that ends in one */
  g_autofree guint32 *counted_for = g_new0 (guint32, rows->len + 1);

  for (guint32 id = 1; costs != NULL && id < index->stacks->len; id++)
    {
      const EmberStackNode *node = ember_index_stack (index, id);

      nearest[id] = lacking[node->function] > 0 ? id : nearest[node->parent];
      for (guint32 stack = ember_cost_is_zero (costs[id]) ? 0 : nearest[id]; stack != 0;
           stack = nearest[ember_index_stack (index, stack)->parent])
        {
          guint position = lacking[ember_index_stack (index, stack)->function];
          EmberModuleRow *row = &g_array_index (rows, EmberModuleRow, position - 1);

          if (stack == id)
            ember_cost_add (&row->self, costs[id]);
          if (counted_for[position] != id)
            ember_cost_add (&row->total, costs[id]);
          counted_for[position] = id;
        }
    }
  g_array_sort (rows, compare_rows);
  return rows;
}

GArray *
ember_module_list_new (const EmberProfile *profile)
{
  return list_modules (profile->trace->index, g_bytes_get_data (profile->cost_by_stack, NULL));
}

gboolean
ember_index_has_native_modules (const EmberIndex *index)
{
  for (guint32 id = 1; id < index->functions->len; id++)
    if (ember_index_function (index, id)->role == EMBER_ROLE_UNRESOLVED)
      return TRUE;
  return index->native->modules->len > 0;
}

typedef struct
{
  GString *names;
  guint count;
  const EmberModuleRow *first;
} Group;

static void
join (Group *group, const EmberModuleRow *row)
{
  if (group->count == 0)
    *group = (Group){ g_string_new (row->module.name), 0, row };
  else if (group->count <= NAME_LIMIT)
    g_string_append_printf (group->names, ", %s", group->count < NAME_LIMIT ? row->module.name : "…");
  group->count++;
}

/* Takes over @problem. */
static void
add (GArray *warnings, const char *code, char *problem, const char *remedy)
{
  g_array_append_vals (warnings, &(EmberWarning){ code, problem, remedy }, 1);
}

static void
add_for_group (GArray *warnings, const char *code, Group *group, char *problem)
{
  const char *remedy = word (group->first).remedy;

  add (warnings, code, problem, _ (remedy != NULL ? remedy : GET_DEBUG_FILE));
  g_string_free (group->names, TRUE);
}

static void
add_symbol_warnings (GArray *warnings, const GArray *rows, gint64 whole)
{
  Group refused = { 0 };
  Group doubtful = { 0 };
  Group missing = { 0 };
  gint64 unnamed = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const EmberModuleRow *row = &g_array_index (rows, EmberModuleRow, i);
      gboolean is_notable =
          (double) (row->is_mine ? row->total : row->self).weight >= NOTABLE_SHARE * (double) whole;

      if (row->module.state != EMBER_MODULE_UNVERIFIED)
        unnamed += row->self.weight;
      if (row->module.state == EMBER_MODULE_MISMATCHED)
        join (&refused, row);
      else if (is_notable)
        join (row->module.state == EMBER_MODULE_UNVERIFIED ? &doubtful : &missing, row);
    }

  if (refused.count > 0)
    add_for_group (warnings, "build-id-mismatch", &refused,
                   g_strdup_printf (_ ("The files found for %s are not the ones that ran: their build ids "
                                       "differ, so their symbols were refused."),
                                    refused.names->str));
  if (missing.count > 0)
    add_for_group (warnings, "missing-symbols", &missing,
                   g_strdup_printf (
                       _ ("Symbols are missing for %s, and %.0f%% of the cost is in frames without a name."),
                       missing.names->str, 100 * (double) unnamed / (double) whole));
  if (doubtful.count > 0)
    add_for_group (warnings, "unverified-symbols", &doubtful,
                   g_strdup_printf (
                       _ ("The recording has no build id for %s, so those names may be from another build."),
                       doubtful.names->str));
}

static void
add_sample_warnings (GArray *warnings, const gint64 *flaws)
{
  g_autofree char *n_lost = ember_format_count (flaws[EMBER_FLAW_LOST_SAMPLES]);
  g_autofree char *n_slowed = ember_format_count (flaws[EMBER_FLAW_SLOWED_SAMPLER]);
  g_autofree char *n_flat = ember_format_count (flaws[EMBER_FLAW_NOT_UNWOUND]);

  if (flaws[EMBER_FLAW_LOST_SAMPLES] > 0)
    {
      add (warnings, "lost-samples",
           g_strdup_printf (
               ngettext ("%s sample was lost while recording, so counts and totals are too low.",
                         "%s samples were lost while recording, so counts and totals are too low.",
                         flaws[EMBER_FLAW_LOST_SAMPLES]),
               n_lost),
           _ ("Sample less often, or give perf a larger “--mmap-pages”."));
      g_array_index (warnings, EmberWarning, warnings->len - 1).is_data_loss = TRUE;
    }
  if (flaws[EMBER_FLAW_SLOWED_SAMPLER] > 0)
    add (warnings, "sampler-throttled",
         g_strdup_printf (ngettext ("The kernel throttled sampling %s time, so totals are too low.",
                                    "The kernel throttled sampling %s times, so totals are too low.",
                                    flaws[EMBER_FLAW_SLOWED_SAMPLER]),
                          n_slowed),
         _ ("Sample less often."));
  if (flaws[EMBER_FLAW_NOT_UNWOUND] > 0)
    add (warnings, "not-unwound",
         g_strdup_printf (ngettext ("%s stack is not of an x86-64 program, and was not unwound.",
                                    "%s stacks are not of an x86-64 program, and were not unwound.",
                                    flaws[EMBER_FLAW_NOT_UNWOUND]),
                          n_flat),
         _ ("Record with frame pointers (“perf record -g”), or open the output of “perf script”."));
}

void
ember_add_native_warnings (GArray *warnings, const EmberTrace *trace)
{
  const EmberSeries *series = trace->metrics->len > 0 ? g_ptr_array_index (trace->metrics, 0) : NULL;
  g_autoptr (GArray) rows = list_modules (trace->index, NULL);
  g_autofree EmberCost *costs = NULL;

  add_sample_warnings (warnings, trace->index->facts.flaws);
  if (rows->len == 0 || series == NULL || series->sum <= 0)
    return;
  costs = g_new0 (EmberCost, trace->index->stacks->len);
  ember_tally (series, &EMBER_QUERY_INIT, NULL, series->stack, costs);
  g_array_unref (rows);
  rows = list_modules (trace->index, costs);
  add_symbol_warnings (warnings, rows, series->sum);
}
