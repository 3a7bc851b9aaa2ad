#include "ember-trigger.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-quantity.h"

#define DURATION_LIMIT 86400

static gboolean
find_gauge (const char *id, EmberGauge *gauge, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (*gauge = 0; *gauge < EMBER_N_GAUGES; (*gauge)++)
    {
      if (g_ascii_strcasecmp (ember_gauges[*gauge].id, id) == 0)
        return TRUE;
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", ember_gauges[*gauge].id);
    }
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("There is no counter “%s”. A trigger can watch: %s"),
               id, ids->str);
  return FALSE;
}

gboolean
ember_trigger_parse (EmberTrigger *self, const char *text, GError **error)
{
  enum
  {
    GAUGE = 1,
    SIGN,
    THRESHOLD,
    DURATION
  };
  g_auto (GStrv) parts = g_regex_split_simple ("^\\s*([\\w-]+)\\s*([<>])\\s*(.+?)(?:\\s+for\\s+(.+?))?\\s*$",
                                               text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  guint n_parts = g_strv_length (parts);
  double seconds = 0;

  *self = (EmberTrigger){ 0 };
  if (n_parts > THRESHOLD && !find_gauge (parts[GAUGE], &self->gauge, error))
    return FALSE;
  if (n_parts <= THRESHOLD ||
      !ember_parse_quantity (parts[THRESHOLD], ember_gauges[self->gauge].unit, &self->threshold) ||
      (n_parts > DURATION && parts[DURATION][0] != '\0' &&
       (!ember_parse_quantity (parts[DURATION], "s", &seconds) || seconds > DURATION_LIMIT)))
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("“%s” is not a trigger. Write one like these: cpu>80%%, heap>2GB, p95>250ms for 5s"),
                   text);
      return FALSE;
    }
  self->is_above = parts[SIGN][0] == '>';
  self->duration = (gint64) (seconds * G_USEC_PER_SEC);
  return TRUE;
}

gboolean
ember_trigger_feed (EmberTrigger *self, const EmberGaugeReading *reading)
{
  double value = reading->values[self->gauge];
  gboolean holds = self->is_above ? value > self->threshold : value < self->threshold;

  /* Readings come a little early or late, which must not cost a whole one more. */
  self->held = holds ? self->held + reading->span : 0;
  return holds && self->held + reading->span / 4 >= self->duration;
}
