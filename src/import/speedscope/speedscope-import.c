/* speedscope's own format: https://www.speedscope.app/file-format-schema.json. The keys of an object
 * come in any order. Those that Emberline's exports add are in help/reference/interchange.md. */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "stacks/stacks-calls.h"
#include "stacks/stacks-provenance.h"

#define FRAME_LIMIT (1 << 24)

typedef struct
{
  StacksDraft *draft;
  EmberJson *json;
  guint n_named; /* the file's frame N is the draft's frame N + 1 */
  gint64 highest_used;
  GArray *numbers;
  GArray *path;
} Importer;

typedef struct
{
  char *name;
  char *unit;
  char *metric;
  double start;
  double end;
  StacksCalls *calls;
  GArray *stacks;
  GArray *weights;
  GArray *times;
} Profile;

static void
profile_clear (Profile *self)
{
  g_free (self->name);
  g_free (self->unit);
  g_free (self->metric);
  stacks_calls_free (self->calls);
  g_array_unref (self->stacks);
  g_array_unref (self->weights);
  g_array_unref (self->times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Profile, profile_clear)

static guint32
use_frame (Importer *self, gint64 number)
{
  number = number >= 0 && number < FRAME_LIMIT ? number : FRAME_LIMIT;
  self->highest_used = MAX (self->highest_used, number);
  return (guint32) number + 1;
}

static void
read_frame (Importer *self)
{
  g_autofree char *name = g_strdup ("");
  g_autofree char *file = g_strdup ("");
  g_autofree char *signature = NULL;
  g_autofree char *method = NULL;

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    ember_json_take_text (self->json, g_str_equal (key, "name")        ? &name
                                      : g_str_equal (key, "file")      ? &file
                                      : g_str_equal (key, "signature") ? &signature
                                                                       : NULL);
  if (signature != NULL)
    method = g_strconcat (file, "!", name, signature, NULL);
  self->n_named++;
  stacks_draft_name_frame (self->draft, stacks_draft_add_frame (self->draft), method != NULL ? method : name,
                           file);
}

static void
read_shared (Importer *self)
{
  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (!g_str_equal (key, "frames"))
      ember_json_skip (self->json);
    else
      for (gboolean more = ember_json_first_element (self->json); more;
           more = ember_json_next_element (self->json))
        read_frame (self);
}

static void
read_event (Importer *self, StacksCalls *calls)
{
  char type = '\0';
  gint64 frame = -1;
  double time = NAN;

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (g_str_equal (key, "type"))
      type = g_ascii_toupper (ember_json_read_text (self->json)[0]);
    else if (g_str_equal (key, "frame"))
      frame = ember_json_read_integer (self->json, -1);
    else if (g_str_equal (key, "at"))
      time = ember_json_read_double (self->json);
    else
      ember_json_skip (self->json);

  if (ember_json_has_stopped (self->json))
    return;
  if (isnan (time) || frame < 0 || (type != 'O' && type != 'C'))
    self->draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
  else if (type == 'O')
    stacks_calls_begin (calls, time, (StacksCallee){ use_frame (self, frame) });
  else
    stacks_calls_end (calls, time, use_frame (self, frame));
}

static void
read_stack (Importer *self, GArray *stacks)
{
  guint32 stack;

  ember_json_read_integers (self->json, g_array_set_size (self->numbers, 0));
  g_array_set_size (self->path, self->numbers->len);
  for (guint i = 0; i < self->numbers->len; i++)
    g_array_index (self->path, guint32, i) = use_frame (self, g_array_index (self->numbers, gint64, i));
  stack = stacks_draft_intern_path (self->draft, (const guint32 *) self->path->data, self->path->len);
  g_array_append_val (stacks, stack);
}

static void
read_member (Importer *self, Profile *profile, const char *key)
{
  EmberJson *json = self->json;

  if (g_str_equal (key, "startValue"))
    profile->start = ember_json_read_double (json);
  else if (g_str_equal (key, "endValue"))
    profile->end = ember_json_read_double (json);
  else if (g_str_equal (key, "weights"))
    ember_json_read_doubles (json, profile->weights);
  else if (g_str_equal (key, "nanosecondTimes"))
    ember_json_read_doubles (json, profile->times);
  else if (g_str_equal (key, "events"))
    for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
      read_event (self, profile->calls);
  else if (g_str_equal (key, "samples"))
    for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
      read_stack (self, profile->stacks);
  else
    ember_json_take_text (json, g_str_equal (key, "name")     ? &profile->name
                                : g_str_equal (key, "unit")   ? &profile->unit
                                : g_str_equal (key, "metric") ? &profile->metric
                                                              : NULL);
}

/* Samples have no times of their own, and follow each other. One without a stack is a gap. */
static void
write_samples (StacksDraft *draft, const Profile *profile, StacksCallsTarget target)
{
  guint length = MIN (profile->stacks->len, profile->weights->len);
  gboolean has_times = profile->times->len >= length;
  gboolean is_timed = target.unit.unit == EMBER_UNIT_TIME && profile->metric == NULL;
  double start = is_timed && isfinite (profile->start) ? profile->start : 0;
  gint64 origin = stacks_draft_scale (draft, start, target.unit.scale);
  gint64 *flaws = draft->facts->flaws;
  long double sum = 0;
  gint64 position = 0;

  flaws[EMBER_FLAW_SKIPPED_RECORDS] += MAX (profile->stacks->len, profile->weights->len) - length;
  draft->has_origin |= has_times && length > 0;
  draft->facts->is_summed |= !has_times && !is_timed && length > 0;
  for (guint i = 0; i < length && !draft->has_overflowed; i++)
    {
      double weight = g_array_index (profile->weights, double, i);
      EmberSample sample = { STACKS_NO_TIME, -position, g_array_index (profile->stacks, guint32, i),
                             target.thread };

      if (isnan (weight) || weight < 0)
        {
          flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
          continue;
        }
      /* Rounding the running sum keeps the total. */
      flaws[EMBER_FLAW_ROUNDED_WEIGHTS] += target.unit.unit != EMBER_UNIT_TIME && weight != trunc (weight);
      sum += weight;
      position = stacks_draft_scale (draft, (double) sum, target.unit.scale);
      sample.weight += position;
      if (has_times)
        sample.time = stacks_draft_scale (draft, g_array_index (profile->times, double, i), 1);
      else if (is_timed)
        sample.time = stacks_draft_scale (draft, (double) origin + (double) position, 1);
      if (sample.stack != 0 && !draft->has_overflowed)
        stacks_draft_add_sample (draft, target.metric, &sample);
    }
}

static void
write_profile (StacksDraft *draft, const Profile *profile)
{
  static const char *const metrics[] = {
    [EMBER_UNIT_TIME] = "wall", [EMBER_UNIT_BYTES] = "bytes", [EMBER_UNIT_COUNT] = "samples"
  };
  StacksUnit unit = stacks_parse_unit (profile->unit != NULL ? profile->unit : "");
  const char *metric =
      profile->metric != NULL ? stacks_name_exported_metric (profile->metric) : metrics[unit.unit];
  gint64 system_id;
  g_autofree char *name = stacks_parse_thread (profile->name != NULL ? profile->name : "", &system_id);
  StacksCallsTarget target = { stacks_draft_intern_metric (draft, metric, unit.unit),
                               stacks_draft_add_thread (draft, system_id), unit, profile->end };

  stacks_draft_name_thread (draft, target.thread, name);
  stacks_calls_write (profile->calls, draft, target);
  write_samples (draft, profile, target);
}

static void
read_profile (Importer *self)
{
  g_auto (Profile) profile = {
    .end = NAN,
    .calls = stacks_calls_new (),
    .stacks = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .weights = g_array_new (FALSE, FALSE, sizeof (double)),
    .times = g_array_new (FALSE, FALSE, sizeof (double)),
  };

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    read_member (self, &profile, key);

  /* In a file that is cut short, what was open did not last to the end that was promised. */
  if (ember_json_has_stopped (self->json))
    profile.end = NAN;
  if (profile.unit != NULL || !ember_json_has_stopped (self->json))
    write_profile (self->draft, &profile);
}

/* The names may be in the part of the file that is missing. */
static gboolean
check_frames (Importer *self, GError **error)
{
  if (self->highest_used < self->n_named)
    return TRUE;
  if (self->highest_used < FRAME_LIMIT && !ember_json_check (self->json, NULL))
    {
      while (stacks_draft_add_frame (self->draft) <= self->highest_used)
        continue;
      return TRUE;
    }
  if (ember_json_check (self->json, error))
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                 _ ("A stack has a frame that is not among the %u in “shared.frames”"), self->n_named);
  return FALSE;
}

static gboolean
speedscope_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (EmberJson) json = ember_json_new (source);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  Importer self = { draft, json, 0, -1, numbers, path };

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "shared"))
      read_shared (&self);
    else if (g_str_equal (key, "emberline"))
      stacks_read_provenance (draft, json);
    else if (!g_str_equal (key, "profiles"))
      ember_json_skip (json);
    else
      for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
        read_profile (&self);
  return check_frames (&self, error) && stacks_draft_finish_json (draft, json, error);
}

static gboolean
speedscope_recognise (EmberReader head)
{
  /* The Firefox Profiler's files have "shared" too. */
  return ember_json_head_has_key (head, "profiles") ||
         (ember_json_head_has_key (head, "shared") && !ember_json_head_has_key (head, "meta"));
}

const EmberImporter speedscope_importer = { "speedscope", N_ ("speedscope profile"), "*.json",
                                            speedscope_recognise, speedscope_import };
