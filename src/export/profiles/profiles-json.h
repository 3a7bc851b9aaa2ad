#pragma once

#include <yajl/yajl_gen.h>

#include "profiles/profiles-job.h"

/* yajl's generator, appending to a string. A @key is NULL inside an array. */
typedef struct yajl_gen_t ProfilesJson;

ProfilesJson *profiles_json_new (GString *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ProfilesJson, yajl_gen_free)

void profiles_json_open_object (ProfilesJson *json, const char *key);
void profiles_json_open_array (ProfilesJson *json, const char *key);
void profiles_json_text (ProfilesJson *json, const char *key, const char *text);
/* @value is JSON already. */
void profiles_json_raw (ProfilesJson *json, const char *key, const char *value);
/* Writes @value divided by 10 to the power of @n_decimals, exactly. */
void profiles_json_number (ProfilesJson *json, const char *key, gint64 value, guint n_decimals);

/* Writes the member "emberline". */
void profiles_json_provenance (ProfilesJson *json, const ProfilesJob *job);
/* Writes an object for @frame, with its module under @module_key. */
void
profiles_json_frame (ProfilesJson *json, const char *key, const ProfilesFrame *frame, const char *module_key);
