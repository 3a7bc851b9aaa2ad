/* The text of “perf script”: for each sample a heading, then its frames, innermost first. Names and
 * inlined calls are taken as printed, and no binary is opened. */

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-lines.h"
#include "perf-script-line.h"

#define BYTES_TO_RECOGNISE 65536
#define DEPTH_LIMIT 65536
#define EVENT_LIMIT 4096

typedef struct
{
  EmberIndexWriter *writer;
  PerfProfile *profile;
  GStringChunk *texts;
  GHashTable *events; /* numbers, by name */
  GHashTable *frames; /* ids, by symbol or address, and module */
  GString *key;

  /* The sample that is being read. */
  guint32 event; /* 0 between samples */
  PerfMoment moment;
  guint64 period;
  gboolean has_own_frame; /* on the heading's line */
  GArray *lines;          /* of PerfScriptFrame, with interned texts */
} Importer;

static gboolean
is_blank_or_comment (const char *line)
{
  return line[0] == '#' || line[strspn (line, " \t")] == '\0';
}

/* Returns: (transfer none): what a module is called when the recording itself is opened. */
static const char *
normalise_module (const char *path)
{
  if (g_str_has_prefix (path, "[kernel."))
    return "[kernel]";
  if (g_str_has_prefix (path, "/memfd:") || g_str_has_prefix (path, "//anon") ||
      (g_str_has_suffix (path, ".map") && strstr (path, "/perf-") != NULL))
    return "[jit]";
  return path;
}

static guint32
intern_frame (Importer *self, const PerfScriptFrame *line, const char *module, gboolean is_leaf)
{
  gboolean is_nowhere = module[0] == '\0' || g_str_equal (module, "[unknown]");
  guint64 address = line->symbol != NULL || (is_nowhere && !is_leaf && module[0] != '\0') ? 0 : line->address;
  guint32 frame;

  if (line->symbol != NULL)
    g_string_append_c (g_string_assign (self->key, line->symbol), '\n');
  else
    g_string_printf (self->key, "\n%" G_GINT64_MODIFIER "x ", address);
  g_string_append (self->key, module);
  frame = GPOINTER_TO_UINT (g_hash_table_lookup (self->frames, self->key->str));
  if (frame == 0)
    {
      frame = native_functions_add_frame (
          perf_profile_get_functions (self->profile), line->symbol,
          line->symbol == NULL && is_nowhere ? "[unknown]" : normalise_module (module), address, FALSE);
      g_hash_table_insert (self->frames, g_string_chunk_insert (self->texts, self->key->str),
                           GUINT_TO_POINTER (frame));
    }
  return frame;
}

static void
end_sample (Importer *self)
{
  const char *module = "";
  guint32 stack = 0;

  for (guint i = self->lines->len; i > 0; i--)
    {
      const PerfScriptFrame *line = &g_array_index (self->lines, PerfScriptFrame, i - 1);

      /* An inlined call is in the module of the frame that it was inlined into. */
      module = line->is_inlined ? module : line->module;
      stack =
          ember_index_writer_intern_stack (self->writer, stack, intern_frame (self, line, module, i == 1));
    }
  if (self->event != 0)
    perf_profile_add_sample (self->profile, self->event, self->moment, self->period, stack);
  self->event = 0;
  g_array_set_size (self->lines, 0);
}

static void
add_frame (Importer *self, PerfScriptFrame frame)
{
  if (self->has_own_frame)
    g_array_set_size (self->lines, 0);
  self->has_own_frame = FALSE;
  if (frame.symbol != NULL)
    frame.symbol = g_string_chunk_insert_const (self->texts, frame.symbol);
  frame.module = g_string_chunk_insert_const (self->texts, frame.module);
  if (self->lines->len < DEPTH_LIMIT)
    g_array_append_val (self->lines, frame);
}

static gboolean
is_named (const char *event, const char *name)
{
  return g_str_has_prefix (event, name) && strchr (":/", event[strlen (name)]) != NULL;
}

/* Without periods, samples of a clock can only be counted. */
static PerfEventKind
kind_of (const PerfScriptHeading *heading)
{
  if (is_named (heading->event, "cpu-clock") || is_named (heading->event, "task-clock"))
    return heading->period > 0 ? PERF_KIND_CLOCK : PERF_KIND_COUNTER;
  return is_named (heading->event, "context-switches") || is_named (heading->event, "cs") ||
                 is_named (heading->event, "sched:sched_switch")
             ? PERF_KIND_SWITCH
             : PERF_KIND_COUNTER;
}

static guint32
intern_event (Importer *self, const PerfScriptHeading *heading)
{
  const char *name = heading->event[0] != '\0' ? heading->event : heading->period > 0 ? "period" : "samples";
  guint32 event = GPOINTER_TO_UINT (g_hash_table_lookup (self->events, name));

  if (event == 0 && g_hash_table_size (self->events) < EVENT_LIMIT)
    {
      event = perf_profile_add_event (self->profile, name, kind_of (heading),
                                      g_regex_match_simple ("[:/][^k:/]*u[^k:/]*$", name, 0, 0));
      g_hash_table_insert (self->events, g_string_chunk_insert (self->texts, name), GUINT_TO_POINTER (event));
    }
  return event;
}

/* These are printed with --show-switch-events, --show-task-events and --show-lost-events. */
static void
apply_record (Importer *self, const PerfScriptHeading *heading)
{
  if (g_str_has_prefix (heading->event, "PERF_RECORD_SWITCH"))
    perf_profile_switch_task (self->profile, heading->moment,
                              !g_str_has_prefix (heading->rest, "OUT")          ? NATIVE_SWITCH_IN
                              : g_str_has_prefix (heading->rest, "OUT preempt") ? NATIVE_SWITCH_PREEMPTED
                                                                                : NATIVE_SWITCH_BLOCKED);
  else if (g_str_has_prefix (heading->event, "PERF_RECORD_EXIT"))
    perf_profile_end_task (self->profile, heading->moment);
  else if (g_str_equal (heading->event, "PERF_RECORD_LOST") && g_str_has_prefix (heading->rest, "lost "))
    ember_index_writer_get_facts (self->writer)->flaws[EMBER_FLAW_LOST_SAMPLES] +=
        (guint32) g_ascii_strtoull (heading->rest + strlen ("lost "), NULL, 10);
}

static void
begin_sample (Importer *self, const PerfScriptHeading *heading)
{
  PerfScriptFrame frame;

  end_sample (self);
  perf_profile_name_task (self->profile, heading->moment, heading->task_name);
  if (g_str_has_prefix (heading->event, "PERF_RECORD_"))
    {
      apply_record (self, heading);
      return;
    }
  self->event = intern_event (self, heading);
  self->moment = heading->moment;
  self->period = MAX (heading->period, 1);
  /* Without call graphs the one frame is on this line, where a tracepoint has its fields. */
  if (strchr (heading->rest, '=') == NULL && perf_script_parse_frame (heading->rest, &frame))
    add_frame (self, frame);
  self->has_own_frame = TRUE;
}

/* perf indents frames with a tab, which may have been turned into spaces; headings it pads to a column. */
static gboolean
read_line (Importer *self, char *line)
{
  PerfScriptHeading heading;
  PerfScriptFrame frame;

  if (is_blank_or_comment (line))
    end_sample (self);
  else if (line[0] != '\t' && perf_script_parse_heading (line, &heading))
    begin_sample (self, &heading);
  else if (self->event != 0 && g_ascii_isspace (line[0]) && perf_script_parse_frame (line, &frame))
    add_frame (self, frame);
  else /* Source lines and registers are indented too. */
    return self->event != 0 && g_ascii_isspace (line[0]);
  return TRUE;
}

static gboolean
import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  static const PerfImportHooks no_hooks = { 0 };
  g_autoptr (PerfProfile) profile = perf_profile_new (writer, &no_hooks);
  g_autoptr (EmberLines) lines = ember_lines_new (source);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (1 << 16);
  g_autoptr (GHashTable) events = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) frames = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GArray) frame_lines = g_array_new (FALSE, FALSE, sizeof (PerfScriptFrame));
  g_autoptr (GError) cause = NULL;
  Importer self = { writer, profile, texts, events, frames, key, .lines = frame_lines };
  guint64 offset = 0; /* of the end of the last whole sample */
  gboolean has_modules = FALSE;

  for (char *line; (line = ember_lines_next (lines)) != NULL;)
    {
      /* A last line without an ending is whole if it still closes its module, as the frames before did. */
      if (ember_lines_lacks_ending (lines) && has_modules && !g_str_has_suffix (line, ")"))
        {
          g_set_error (&cause, EMBER_ERROR, EMBER_ERROR_TRUNCATED, _ ("The data ends early, at byte %llu"),
                       (unsigned long long) ember_lines_get_offset (lines));
          break;
        }
      has_modules = has_modules || (line[0] == '\t' && g_str_has_suffix (line, ")"));
      if (!read_line (&self, line))
        ember_index_writer_get_facts (writer)->flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
      if (self.event == 0)
        offset = ember_lines_get_offset (lines);
    }
  if (cause == NULL && ember_lines_check (lines, &cause))
    end_sample (&self);
  return perf_profile_finish (profile, cause, offset, error);
}

/* A log has lines with a time too, so it takes an event's name or a frame as well. */
static gboolean
recognise (EmberReader head)
{
  g_autofree char *text = g_strndup ((const char *) head.position, MIN (head.remaining, BYTES_TO_RECOGNISE));
  PerfScriptHeading heading;
  PerfScriptFrame frame;
  guint n_others = 0;
  gboolean is_after_heading = FALSE;

  for (char *rest = text, *line; n_others < 8 && (line = strsep (&rest, "\r\n")) != NULL;)
    {
      if (is_blank_or_comment (line))
        continue;
      if (is_after_heading && g_ascii_isspace (line[0]) && !perf_script_parse_heading (line, &heading))
        return perf_script_parse_frame (line, &frame);
      is_after_heading = perf_script_parse_heading (line, &heading);
      if (is_after_heading && heading.event[0] != '\0' &&
          (heading.moment.clock != 0 || heading.period != 0 || heading.rest[0] == '\0' ||
           g_str_has_prefix (heading.event, "PERF_RECORD_")) &&
          heading.task_name[0] != '\0')
        return TRUE;
      if (is_after_heading && perf_script_parse_frame (heading.rest, &frame) && frame.module[0] != '\0')
        return TRUE;
      n_others++;
    }
  return FALSE;
}

const EmberImporter perf_script_importer = { "perf-script", N_ ("Text of “perf script”"), "*.perf *.txt",
                                             recognise, import };
