/* The host's processes, as `emberline-cli ps` tells of them there. */

#include <glib/gi18n.h>

#include "ember-draft.h"
#include "ember-json.h"
#include "recording/ember-host.h"

static const struct
{
  const char *key;
  gsize offset;
} texts[] = {
  { "name", G_STRUCT_OFFSET (EmberProcess, name) },
  { "runtime", G_STRUCT_OFFSET (EmberProcess, runtime) },
  { "container", G_STRUCT_OFFSET (EmberProcess, container) },
  { "command", G_STRUCT_OFFSET (EmberProcess, command) },
  { "user", G_STRUCT_OFFSET (EmberProcess, user) },
};

static EmberObstacle
parse_obstacle (const char *id)
{
  EmberObstacle obstacle = EMBER_OBSTACLE_STOPPED;

  while (obstacle != EMBER_OBSTACLE_NONE && !g_str_equal (id, ember_obstacle_get_id (obstacle)))
    obstacle--;
  return obstacle;
}

static void
read_member (EmberJson *json, const char *key, EmberProcess *process)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (key, texts[i].key))
      {
        ember_json_take_text (json, ember_json_peek (json) == EMBER_JSON_TEXT
                                        ? G_STRUCT_MEMBER_P (process, texts[i].offset)
                                        : NULL);
        return;
      }
  if (g_str_equal (key, "pid"))
    process->pid = (int) ember_json_read_integer (json, 0);
  else if (g_str_equal (key, "cpu_percent"))
    process->cpu = ember_json_read_double (json) / 100;
  else if (g_str_equal (key, "resident_bytes"))
    process->resident_bytes = ember_json_read_integer (json, 0);
  else if (g_str_equal (key, "uptime_ms"))
    process->age = ember_json_read_integer (json, 0) * G_TIME_SPAN_MILLISECOND;
  else if (g_str_equal (key, "obstacle"))
    process->obstacle = parse_obstacle (ember_json_read_text (json));
  else
    ember_json_skip (json);
}

static void
read_processes (EmberJson *json, EmberListFlags flags, GPtrArray *processes)
{
  while (ember_json_next_element (json) && ember_json_enter_object (json))
    {
      g_autoptr (EmberProcess) process = ember_process_new_unseen ();

      process->is_on_host = TRUE;
      for (const char *member; (member = ember_json_next_key (json)) != NULL;)
        {
          g_autofree char *key = g_strdup (member);

          read_member (json, key, process);
        }
      if (process->name != NULL && (process->runtime != NULL || (flags & EMBER_LIST_NATIVE)))
        g_ptr_array_add (processes, g_steal_pointer (&process));
    }
}

/* Returns: (transfer full) (nullable): a file with the JSON. */
static EmberDraft *
run_ps (void)
{
  g_autoptr (GSubprocess) program = ember_host_spawn ((const char *[]){ "ps", "--all", "--json", NULL }, NULL,
                                                      G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL);
  g_autoptr (EmberDraft) file = ember_draft_new_scratch (NULL);
  g_autofree char *output = NULL;

  if (program == NULL || file == NULL ||
      !g_subprocess_communicate_utf8 (program, NULL, NULL, &output, NULL, NULL) ||
      !ember_draft_append (file, output, strlen (output), NULL))
    return NULL;
  return g_steal_pointer (&file);
}

static void
read_answer (EmberJson *json, EmberListFlags flags, GPtrArray *processes)
{
  ember_json_enter_object (json);
  for (const char *key; (key = ember_json_next_key (json)) != NULL;)
    if (!g_str_equal (key, "processes"))
      ember_json_skip (json);
    else if (ember_json_enter_array (json))
      read_processes (json, flags, processes);
}

GPtrArray *
ember_host_list_processes (EmberListFlags flags)
{
  g_autoptr (EmberDraft) file = NULL;
  g_autoptr (EmberSource) source = NULL;
  g_autoptr (EmberJson) json = NULL;
  GPtrArray *processes;

  if (!ember_is_sandboxed ())
    return ember_list_processes (flags);
  processes = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_process_unref);
  file = run_ps ();
  source = file != NULL ? ember_source_open (ember_draft_get_file (file), NULL, NULL) : NULL;
  json = source != NULL ? ember_json_new (source) : NULL;
  if (json != NULL)
    read_answer (json, flags, processes);
  return processes;
}

EmberProcess *
ember_host_find_process (int pid, GError **error)
{
  g_autoptr (GPtrArray) processes = NULL;

  if (!ember_is_sandboxed ())
    return ember_process_new (pid, error);
  processes = ember_host_list_processes (EMBER_LIST_NATIVE);
  for (guint i = 0; i < processes->len; i++)
    if (((const EmberProcess *) processes->pdata[i])->pid == pid)
      return ember_process_ref (processes->pdata[i]);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The process has exited."));
  return NULL;
}
