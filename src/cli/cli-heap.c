#include "cli-heap.h"

#include <glib/gi18n.h>

#include "cli-commands.h"
#include "ember-error.h"
#include "heap/ember-heap-objects.h"
#include "heap/ember-retention-words.h"

#define DEFAULT_LIMIT 20

static const char *const sort_names[] = { "bytes", "retained", "count", "name", "growth", NULL };
static const EmberHeapSort sorts[] = { EMBER_HEAP_SORT_BYTES, EMBER_HEAP_SORT_RETAINED, EMBER_HEAP_SORT_COUNT,
                                       EMBER_HEAP_SORT_NAME, EMBER_HEAP_SORT_RETAINED_GROWTH };
static const char *const groupings[] = { "type", "namespace", "module", NULL };

typedef struct
{
  char *sort;
  char *grouping;
  char *search;
  char *path_to;
  char *instances;
  gint64 object;
  int snapshot;
  GStrv earlier;
  gboolean only_growing;
  gboolean only_unreachable;

  GArray *series; /* up to the chosen snapshot */
  EmberHeapSide side;
  EmberHeapSide base;
} Request;

static void
request_clear (Request *self)
{
  g_free (self->sort);
  g_free (self->grouping);
  g_free (self->search);
  g_free (self->path_to);
  g_free (self->instances);
  g_strfreev (self->earlier);
  g_clear_pointer (&self->series, g_array_unref);
  ember_heap_side_clear (&self->side);
  ember_heap_side_clear (&self->base);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, message);
  return FALSE;
}

/* @title is for people, and nullable. */
static void
print_objects (const CliInvocation *invocation,
               const EmberHeap *heap,
               EmberHeapObjectKind kind,
               guint32 subject,
               const char *title,
               CliJson *json)
{
  static const char *const keys[] = { "dominators", "instances", "referrers", "referents" };
  const CliColumn columns[] = {
    { "id", N_ ("Object"), TRUE },
    { "address", N_ ("Address") },
    { "bytes", N_ ("Own size"), TRUE },
    { "retained_bytes", N_ ("Retained"), TRUE },
    { "field", kind >= EMBER_OBJECTS_REFERRERS && heap->graph.edge_name != NULL ? N_ ("Field") : NULL },
    { "type", N_ ("Type") },
    { NULL },
  };
  guint n_found;
  g_autoptr (GArray) objects = ember_heap_list_objects (heap, kind, subject, invocation->limit, &n_found);
  g_autoptr (CliTable) table = NULL;

  if (title != NULL && invocation->output == CLI_FOR_PEOPLE)
    g_print ("\n%s\n", title);
  table = cli_table_begin (invocation->output, columns, json, keys[kind]);
  for (guint i = 0; i < objects->len; i++)
    {
      EmberHeapObject object = g_array_index (objects, EmberHeapObject, i);
      gboolean is_object = ember_heap_is_object (heap, object.node);
      g_autofree char *address = is_object ? ember_heap_dup_address (heap, object.node) : NULL;

      cli_table_id (table, object.node);
      cli_table_text (table, address);
      cli_table_figure (table, is_object, EMBER_UNIT_BYTES, (gint64) heap->graph.size[object.node]);
      cli_table_figure (table, is_object && ember_heap_is_reachable (heap, object.node), EMBER_UNIT_BYTES,
                        heap->retained[object.node]);
      cli_table_text (table, object.field != 0 ? ember_heap_get_edge_label (heap, object.field) : NULL);
      cli_table_text (table, ember_heap_type_of (heap, object.node)->symbol.name);
    }
}

static gboolean
print_object (const CliInvocation *invocation, const Request *request, GError **error)
{
  const EmberHeap *heap = request->side.heap;
  guint32 node = (guint32) request->object;
  g_autoptr (EmberRetention) retention = NULL;
  g_autoptr (CliJson) json = NULL;

  if (request->object < 0 || request->object >= heap->graph.n_nodes || !ember_heap_is_object (heap, node))
    return refuse (error, _ ("The snapshot has no object with that id. --instances lists them."));
  retention = ember_retention_new (&request->side, &request->base, heap->graph.type[node], node);
  json = cli_begin_heap (invocation, &request->side, &request->base);
  cli_print_heap_paths (invocation, retention, json);
  if (invocation->output != CLI_CSV)
    {
      print_objects (invocation, heap, EMBER_OBJECTS_REFERRERS, node, _ ("Referrers"), json);
      print_objects (invocation, heap, EMBER_OBJECTS_REFERENCES, node, _ ("References"), json);
    }
  return TRUE;
}

static gboolean
print_type (const CliInvocation *invocation, const Request *request, GError **error)
{
  const char *name = request->path_to != NULL ? request->path_to : request->instances;
  guint32 type = ember_heap_snapshot_require_type (request->side.snapshot, name, error);
  g_autoptr (EmberRetention) retention = NULL;
  g_autoptr (CliJson) json = NULL;

  if (type == 0)
    return FALSE;
  json = cli_begin_heap (invocation, &request->side, &request->base);
  if (request->path_to == NULL)
    {
      print_objects (invocation, request->side.heap, EMBER_OBJECTS_OF_TYPE, type, NULL, json);
      return TRUE;
    }
  retention = ember_retention_new (&request->side, &request->base, type, EMBER_NO_NODE);
  cli_print_heap_paths (invocation, retention, json);
  return TRUE;
}

static void
print_overview (const CliInvocation *invocation, const Request *request, EmberHeapTableOptions options)
{
  g_autoptr (GHashTable) growing =
      request->series->len > 2 ? ember_heap_series_find_growing (request->series) : NULL;
  g_autoptr (CliJson) json = cli_begin_heap (invocation, &request->side, &request->base);
  g_autoptr (EmberHeapTable) table = NULL;

  options.only_names = request->only_growing ? growing : NULL;
  table = ember_heap_table_new (&request->side, &request->base, &options);
  cli_print_heap_types (invocation, table, growing, json);
  if (invocation->output == CLI_JSON ||
      (invocation->output == CLI_FOR_PEOPLE && !request->only_growing && !request->only_unreachable))
    print_objects (invocation, request->side.heap, EMBER_OBJECTS_ALL, 0, _ ("Objects that retain most"),
                   json);
}

static gboolean
add_earlier_file (const CliInvocation *invocation, Request *request, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (EmberTrace) trace = cli_invocation_open_file (invocation, path, error);

  if (trace == NULL)
    return FALSE;
  ember_heap_series_add (request->series, trace);
  return cli_require_snapshot (trace, name, error);
}

/* The snapshot is compared with the first of the series. */
static gboolean
choose_snapshots (const CliInvocation *invocation, Request *request, GError **error)
{
  guint n_own = invocation->trace->index->heaps->len;

  if (!cli_require_snapshot (invocation->trace, invocation->file_name, error))
    return FALSE;
  if (request->snapshot < 0 || (guint) request->snapshot > n_own)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("--snapshot takes a number from 1 to %u for this file"), n_own);
      return FALSE;
    }
  request->series = ember_heap_series_new ();
  for (guint i = 0; request->earlier != NULL && request->earlier[i] != NULL; i++)
    if (!add_earlier_file (invocation, request, request->earlier[i], error))
      return FALSE;
  ember_heap_series_add (request->series, invocation->trace);
  if (request->snapshot > 0)
    g_array_set_size (request->series, request->series->len - n_own + request->snapshot);
  if (request->only_growing && request->series->len < 3)
    return refuse (error, _ ("--growing needs three snapshots or more. Name the older ones with --earlier."));

  request->side = ember_heap_side_new (invocation->trace, request->snapshot - 1);
  if (request->series->len > 1)
    request->base = ember_heap_side_copy (&g_array_index (request->series, EmberHeapSide, 0));
  return ember_heap_side_analyse (&request->side, NULL, error) &&
         ember_heap_side_analyse (&request->base, NULL, error);
}

static gboolean
answer (CliInvocation *invocation, Request *request, GError **error)
{
  int sort = cli_choose ("--sort", request->sort == NULL && request->only_growing ? "growth" : request->sort,
                         sort_names, error);
  int grouping = sort >= 0 ? cli_choose ("--by", request->grouping, groupings, error) : -1;

  if (grouping < 0)
    return FALSE;
  if ((request->path_to != NULL) + (request->instances != NULL) + (request->object != G_MININT64) > 1)
    return refuse (error, _ ("Choose one of --path-to, --instances and --object"));
  if (!cli_invocation_open (invocation, error) || !choose_snapshots (invocation, request, error))
    return FALSE;

  if (request->object != G_MININT64)
    return print_object (invocation, request, error);
  if (request->path_to != NULL || request->instances != NULL)
    return print_type (invocation, request, error);
  print_overview (invocation, request,
                  (EmberHeapTableOptions){ grouping, sorts[sort],
                                           .only_unreachable = request->only_unreachable,
                                           .text = request->search, .query = &invocation->query });
  return TRUE;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (Request) request = { .object = G_MININT64 };
  const GOptionEntry options[] = {
    { "sort", 0, 0, G_OPTION_ARG_STRING, &request.sort, N_ ("The order of the types"),
      "bytes|retained|count|name|growth" },
    { "by", 0, 0, G_OPTION_ARG_STRING, &request.grouping, N_ ("What a row is"), "type|namespace|module" },
    { "search", 0, 0, G_OPTION_ARG_STRING, &request.search, N_ ("Only types with this in their name"),
      N_ ("TEXT") },
    { "unreachable", 0, 0, G_OPTION_ARG_NONE, &request.only_unreachable,
      N_ ("Only objects that no root leads to") },
    { "path-to", 0, 0, G_OPTION_ARG_STRING, &request.path_to, N_ ("Show what keeps a type alive"),
      N_ ("TYPE") },
    { "instances", 0, 0, G_OPTION_ARG_STRING, &request.instances, N_ ("List the objects of a type"),
      N_ ("TYPE") },
    { "object", 0, 0, G_OPTION_ARG_INT64, &request.object,
      N_ ("Show one object’s paths, referrers and references"), N_ ("ID") },
    { "snapshot", 0, 0, G_OPTION_ARG_INT, &request.snapshot,
      N_ ("Which of the file’s snapshots, from 1; by default the last"), "N" },
    { "earlier", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.earlier,
      N_ ("An older snapshot to compare with; repeatable, oldest first"), N_ ("FILE") },
    { "growing", 0, 0, G_OPTION_ARG_NONE, &request.only_growing,
      N_ ("Only types that grow from each snapshot to the next") },
    { NULL },
  };

  return cli_invocation_parse (invocation, &cli_heap_command, options, DEFAULT_LIMIT, argv, error) &&
         answer (invocation, &request, error);
}

const CliCommand cli_heap_command = { "heap", N_ ("Show what is on the heap, and why it is alive"), run };
