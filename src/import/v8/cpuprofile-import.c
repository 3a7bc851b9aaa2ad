/* V8's .cpuprofile, which is the type Profiler.Profile of the Chrome DevTools Protocol. */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-importers.h"
#include "stacks/stacks-draft.h"

typedef struct
{
  guint32 parent; /* a position in `nodes` */
  guint32 frame;  /* 0 for the root and for idleness */
  guint32 stack;
  gint64 n_hits;
  gboolean is_defined;
  gboolean is_visited;
} Node;

typedef struct
{
  StacksDraft *draft;
  EmberJson *json;
  GArray *nodes;
  EmberIdMap node_by_id;
  GArray *samples; /* ids of nodes */
  GArray *deltas;  /* microseconds since the sample before */
} Importer;

static Node *
get_node (const Importer *self, guint32 position)
{
  return &g_array_index (self->nodes, Node, position);
}

static guint32
intern_node (Importer *self, gint64 id)
{
  guint32 *position = ember_id_map_slot (&self->node_by_id, id);

  if (*position == 0)
    *position = g_array_set_size (self->nodes, self->nodes->len + 1)->len - 1;
  return *position;
}

static char *
name_anonymous (const char *url, gint64 line)
{
  const char *slash = strrchr (url, '/');

  if (url[0] == '\0')
    return g_strdup ("(anonymous)");
  return g_strdup_printf ("(anonymous %s:%" G_GINT64_FORMAT ")", slash != NULL ? slash + 1 : url, line + 1);
}

static guint32
read_call_frame (Importer *self)
{
  g_autofree char *name = g_strdup ("");
  g_autofree char *url = g_strdup ("");
  g_autofree char *anonymous = NULL;
  gint64 line = -1;
  guint32 frame;

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (g_str_equal (key, "lineNumber"))
      line = ember_json_read_integer (self->json, -1);
    else
      ember_json_take_text (self->json, g_str_equal (key, "functionName") ? &name
                                        : g_str_equal (key, "url")        ? &url
                                                                          : NULL);
  if (g_str_equal (name, "(root)") || g_str_equal (name, "(idle)"))
    return 0;

  anonymous = name[0] == '\0' ? name_anonymous (url, line) : NULL;
  frame = stacks_draft_add_frame (self->draft);
  /* Only V8's built-in functions have neither a script nor a line. */
  stacks_draft_name_frame (self->draft, frame, anonymous != NULL ? anonymous : name,
                           url[0] == '\0' && line < 0 ? "native" : url);
  return frame;
}

static void
read_node (Importer *self)
{
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (gint64));
  Node node = { .is_defined = TRUE };
  guint32 position = 0;

  for (const char *key = ember_json_first_key (self->json); key != NULL;
       key = ember_json_next_key (self->json))
    if (g_str_equal (key, "id"))
      position = intern_node (self, ember_json_read_integer (self->json, -1));
    else if (g_str_equal (key, "parent"))
      node.parent = intern_node (self, ember_json_read_integer (self->json, -1));
    else if (g_str_equal (key, "children"))
      ember_json_read_integers (self->json, children);
    else if (g_str_equal (key, "callFrame"))
      node.frame = read_call_frame (self);
    else if (g_str_equal (key, "hitCount"))
      node.n_hits = ember_json_read_integer (self->json, 0);
    else
      ember_json_skip (self->json);
  if (position == 0)
    return;

  node.parent = node.parent != 0 ? node.parent : get_node (self, position)->parent;
  *get_node (self, position) = node;
  for (guint i = 0; i < children->len; i++)
    {
      guint32 child = intern_node (self, g_array_index (children, gint64, i));

      get_node (self, child)->parent = position;
    }
}

/* Nodes come in any order. A cycle among them is cut where the climb meets itself. */
static void
resolve_stacks (Importer *self)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new ();

  get_node (self, 0)->is_visited = TRUE;
  for (guint32 position = 1; position < self->nodes->len; position++)
    {
      for (Node *node = get_node (self, position); !node->is_visited; node = get_node (self, node->parent))
        {
          node->is_visited = TRUE;
          g_ptr_array_add (path, node);
        }
      while (path->len > 0)
        {
          Node *node = g_ptr_array_steal_index (path, path->len - 1);

          if (node->frame != 0)
            node->stack =
                stacks_draft_intern_stack (self->draft, get_node (self, node->parent)->stack, node->frame);
        }
    }
}

/* A sample lasts until the next, so the last has no weight. */
static void
write_samples (Importer *self, guint32 thread)
{
  StacksDraft *draft = self->draft;
  guint32 metric = stacks_draft_intern_metric (draft, "wall", EMBER_UNIT_TIME);
  guint length = MIN (self->samples->len, self->deltas->len);
  guint32 stack = 0;
  double clock = 0;
  gint64 latest = G_MININT64;

  draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS] += MAX (self->samples->len, self->deltas->len) - length;
  for (guint i = 0; i < length && !draft->has_overflowed; i++)
    {
      const Node *node =
          get_node (self, ember_id_map_lookup (&self->node_by_id, g_array_index (self->samples, gint64, i)));
      double delta = g_array_index (self->deltas, double, i);
      gint64 time;

      draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS] += !node->is_defined || isnan (delta);
      clock += isnan (delta) ? 0 : delta;
      time = stacks_draft_scale (draft, clock, EMBER_MICROSECOND);
      draft->facts->flaws[EMBER_FLAW_REPAIRED_EVENTS] += time < latest;
      time = MAX (time, latest);
      if (stack != 0)
        stacks_draft_add_sample (draft, metric, &(EmberSample){ time, time - latest, stack, thread });
      latest = time;
      stack = node->stack;
    }
}

/* A profile may be saved with its tree alone. */
static void
write_hits (Importer *self, guint32 thread)
{
  guint32 metric = stacks_draft_intern_metric (self->draft, "samples", EMBER_UNIT_COUNT);

  self->draft->facts->is_summed = TRUE;
  for (guint32 position = 1; position < self->nodes->len; position++)
    {
      const Node *node = get_node (self, position);

      if (node->stack != 0 && node->n_hits > 0)
        stacks_draft_add_sample (self->draft, metric,
                                 &(EmberSample){ STACKS_NO_TIME, node->n_hits, node->stack, thread });
    }
}

static gboolean
cpuprofile_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (EmberJson) json = ember_json_new (source);
  g_autoptr (GArray) nodes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Node)), 1);
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) deltas = g_array_new (FALSE, FALSE, sizeof (double));
  Importer self = { draft, json, nodes, { 0 }, samples, deltas };
  guint32 thread = stacks_draft_add_thread (draft, 0);

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "samples"))
      ember_json_read_integers (json, samples);
    else if (g_str_equal (key, "timeDeltas"))
      ember_json_read_doubles (json, deltas);
    else if (!g_str_equal (key, "nodes"))
      ember_json_skip (json);
    else
      for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
        read_node (&self);

  draft->has_origin = TRUE;
  stacks_draft_name_thread (draft, thread, "JavaScript");
  resolve_stacks (&self);
  (deltas->len > 0 ? write_samples : write_hits) (&self, thread);
  ember_id_map_clear (&self.node_by_id);
  return stacks_draft_finish_json (draft, json, error);
}

static gboolean
cpuprofile_recognise (EmberReader head)
{
  return ember_json_head_has_key (head, "timeDeltas") ||
         (ember_json_head_has_key (head, "nodes") && !ember_json_head_has_key (head, "snapshot") &&
          memmem (head.position, head.remaining, "\"callFrame\"", strlen ("\"callFrame\"")) != NULL);
}

const EmberImporter cpuprofile_importer = { "cpuprofile", N_ ("V8 CPU profile"), "*.cpuprofile",
                                            cpuprofile_recognise, cpuprofile_import };
