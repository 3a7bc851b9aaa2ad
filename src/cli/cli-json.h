#pragma once

#include "ember-model.h"

/* Writes JSON to standard output as it goes. In every call, @key is NULL inside an array and for
 * the outermost object. */
typedef struct _CliJson CliJson;

/* Opens the outermost object. */
CliJson *cli_json_begin (void);
/* Closes whatever is open. */
void cli_json_finish (CliJson *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CliJson, cli_json_finish)

void cli_json_open_object (CliJson *self, const char *key);
void cli_json_open_array (CliJson *self, const char *key);
void cli_json_close (CliJson *self);

/* These three write null for NULL, for an unknown figure and for NaN. */
void cli_json_text (CliJson *self, const char *key, const char *value);
void cli_json_figure (CliJson *self, const char *key, gboolean is_known, EmberUnit unit, gint64 value);
void cli_json_double (CliJson *self, const char *key, double value);

void cli_json_integer (CliJson *self, const char *key, gint64 value);
void cli_json_boolean (CliJson *self, const char *key, gboolean value);
/* @fields are as in ember-fields.h. */
void cli_json_fields (CliJson *self, const char *key, const char *fields);

/* How JSON and CSV spell figures: times as exact milliseconds, and nothing by the locale. */
const char *cli_unit_name (EmberUnit unit);
char *cli_spell_figure (EmberUnit unit, gint64 value);
char *cli_spell_double (double value);
