#include "ember-retention-words.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-heap-caveats.h"

/* From this size on, .NET puts an object on the large object heap. */
#define LARGE_OBJECT_SIZE 85000

static const struct
{
  const char *id;
  const char *title;
  const char *caption;
  const char *holder; /* completes "held by" */
} roots[EMBER_N_ROOT_KINDS] = {
  [EMBER_ROOT_GROUP] = { "other", NULL, N_ ("Root"), NULL },
  [EMBER_ROOT_STATIC] = { "static", NULL, N_ ("Root: a static field"), NULL },
  [EMBER_ROOT_STACK] = { "stack", N_ ("Local variable"), N_ ("Root: a thread’s stack"),
                         N_ ("a local variable") },
  [EMBER_ROOT_PINNED] = { "pinned", N_ ("Pinned handle"), N_ ("Root: it cannot move"),
                          N_ ("a pinned handle") },
  [EMBER_ROOT_HANDLE] = { "handle", N_ ("Strong handle"), N_ ("Root: a GC handle"), N_ ("a strong handle") },
  [EMBER_ROOT_OTHER] = { "other", NULL, N_ ("Root"), NULL },
  [EMBER_ROOT_FINALIZER] = { "finalizer", N_ ("Finalizer queue"), N_ ("Root: until finalized"),
                             N_ ("the finalizer queue") },
  [EMBER_ROOT_DEPENDENT] = { "dependent", N_ ("Dependent handle"), N_ ("Root: its key is not recorded"),
                             N_ ("a dependent handle") },
};

static const struct
{
  const char *id;
  const char *means; /* completes "through" */
  const char *advice;
} culprits[] = {
  [EMBER_CULPRIT_TIMER] = { "timer", N_ ("a timer’s callback"),
                            N_ ("A running timer keeps its callback and all that it captures. Dispose of the "
                                "timer.") },
  [EMBER_CULPRIT_EVENT] = { "event", N_ ("an event handler"),
                            N_ ("An event keeps its subscribers alive. Unsubscribe when they are done.") },
  [EMBER_CULPRIT_FINALIZER] = { "finalizer-queue", NULL,
                                N_ ("They wait to be finalized. Dispose of them, and if the queue keeps "
                                    "growing, look for a finalizer that blocks.") },
  [EMBER_CULPRIT_PINNED] = { "pinned", NULL,
                             N_ ("A pinned object cannot move, which fragments the heap. Free the handle.") },
  [EMBER_CULPRIT_WEAK_TABLE] = { "weak-table", NULL,
                                 N_ ("A value in a weak table lives as long as its key does.") },
  [EMBER_CULPRIT_STATIC_COLLECTION] = { "static-collection", N_ ("a collection"),
                                        N_ ("A static collection keeps all that is added to it. Remove "
                                            "entries, or limit its size.") },
  [EMBER_CULPRIT_LARGE_BUFFER] = { "large-buffer", NULL,
                                   N_ ("Large buffers are freed only by a full collection. Consider renting "
                                       "them from a pool.") },
};

const char *
ember_root_kind_get_id (EmberRootKind kind)
{
  return roots[kind].id;
}

const char *
ember_culprit_get_id (EmberCulprit culprit)
{
  return culprits[culprit].id;
}

static gboolean
is_large_buffer (const EmberRetention *self, const EmberHeapPath *path)
{
  return ember_heap_snapshot_type (self->side.snapshot, self->type)->role == EMBER_HEAP_ROLE_BUFFER &&
         path->now.bytes / MAX (path->now.count, 1) >= LARGE_OBJECT_SIZE;
}

EmberCulprit
ember_retention_find_culprit (const EmberRetention *self, const EmberHeapPath *path)
{
  g_autoptr (GPtrArray) steps = ember_retention_list_steps (self, path);
  EmberRootKind root = ember_retention_type_of (self, steps->pdata[0])->root;
  gboolean has[EMBER_N_HEAP_ROLES] = { FALSE };
  gboolean is_dependent = root == EMBER_ROOT_DEPENDENT;

  for (guint i = 1; i < steps->len; i++)
    {
      EmberHeapRole role = ember_retention_type_of (self, steps->pdata[i])->role;

      has[role] |= i + 1 < steps->len || role == EMBER_HEAP_ROLE_EVENT_HANDLER;
      has[EMBER_HEAP_ROLE_EVENT_HANDLER] |=
          role == EMBER_HEAP_ROLE_DELEGATE && ember_retention_count_internals (self, steps, i) > 0;
      is_dependent |= ((const EmberHeapStep *) steps->pdata[i])->field == EMBER_DEPENDENT_EDGE;
    }

  if (has[EMBER_HEAP_ROLE_EVENT_HANDLER])
    return EMBER_CULPRIT_EVENT;
  if (has[EMBER_HEAP_ROLE_TIMER])
    return EMBER_CULPRIT_TIMER;
  if (root == EMBER_ROOT_FINALIZER)
    return EMBER_CULPRIT_FINALIZER;
  /* Only what the handle points to is pinned. Older runtimes keep their statics beneath such arrays. */
  if (root == EMBER_ROOT_PINNED && steps->len == 2)
    return EMBER_CULPRIT_PINNED;
  if (is_dependent)
    return EMBER_CULPRIT_WEAK_TABLE;
  if (root == EMBER_ROOT_STATIC && has[EMBER_HEAP_ROLE_COLLECTION])
    return EMBER_CULPRIT_STATIC_COLLECTION;
  return is_large_buffer (self, path) ? EMBER_CULPRIT_LARGE_BUFFER : EMBER_CULPRIT_NONE;
}

char *
ember_heap_type_dup_title (const EmberHeapType *type)
{
  const char *label = type->symbol.label;

  if (type->root == EMBER_ROOT_STATIC)
    /* Translators: the keyword of C#, and the name of a field. */
    return g_strdup_printf (_ ("static %s"), label);
  if (type->root == EMBER_ROOT_STACK && label[0] != '\0')
    return g_strdup_printf (_ ("Local variable of %s"), label);
  return g_strdup (roots[type->root].title != NULL ? _ (roots[type->root].title)
                   : label[0] != '\0'              ? label
                                                   : type->symbol.name);
}

static char *
dup_holder (const EmberHeapType *root)
{
  if (root->root == EMBER_ROOT_STACK && root->symbol.label[0] != '\0')
    return g_strdup_printf (_ ("a local variable of %s"), root->symbol.label);
  return roots[root->root].holder != NULL ? g_strdup (_ (roots[root->root].holder))
                                          : ember_heap_type_dup_title (root);
}

const char *
ember_heap_get_edge_label (const EmberHeap *heap, guint32 edge_name)
{
  return edge_name == EMBER_DEPENDENT_EDGE ? _ ("dependent handle")
                                           : ember_index_string (heap->index, edge_name);
}

char *
ember_heap_dup_reference_title (const EmberHeap *heap, guint32 edge_name, const EmberHeapType *type)
{
  g_autofree char *title = ember_heap_type_dup_title (type);

  return edge_name != 0 ? g_strconcat (ember_heap_get_edge_label (heap, edge_name), ": ", title, NULL)
                        : g_steal_pointer (&title);
}

char *
ember_retention_dup_step_title (const EmberRetention *self, const EmberHeapStep *step)
{
  return ember_heap_dup_reference_title (self->side.heap, step->field, ember_retention_type_of (self, step));
}

/* Returns: (nullable): the usual culprit, or else the named fields or the nearest of the user's own types. */
static char *
dup_means (const EmberRetention *self, const EmberHeapPath *path, const GPtrArray *steps)
{
  const char *means = culprits[ember_retention_find_culprit (self, path)].means;
  g_autoptr (GString) fields = g_string_new (NULL);
  const char *own = NULL;

  if (means != NULL)
    return g_strdup (_ (means));
  for (guint i = 1; i < steps->len; i++)
    {
      const EmberHeapStep *step = steps->pdata[i];
      const EmberFunction *symbol = &ember_retention_type_of (self, step)->symbol;

      if (symbol->owner == EMBER_OWNER_MINE && step->type != self->type)
        own = symbol->label;
      if (step->field != 0 && step->field != EMBER_DEPENDENT_EDGE &&
          ember_retention_type_of (self, step)->role != EMBER_HEAP_ROLE_INTERNAL)
        g_string_append_printf (fields, "%s%s", fields->len > 0 ? "." : "",
                                ember_heap_get_edge_label (self->side.heap, step->field));
    }
  return g_strdup (fields->len > 0 ? fields->str : own);
}

static char *
format_bytes (gint64 bytes)
{
  return ember_format_value (EMBER_UNIT_BYTES, bytes);
}

char *
ember_format_growth (EmberUnit unit, gint64 growth)
{
  g_autofree char *size = ember_format_value (unit, ABS (growth));

  return growth == 0 ? g_strdup ("0") : g_strconcat (growth > 0 ? "+" : "−", size, NULL);
}

/* Returns: such as "80 more PhotoViewModel (8.0 MB)", and in @n_instances the number in it. */
static char *
dup_subject (const EmberRetention *self, const EmberHeapPath *path, gint64 *n_instances)
{
  const char *label = ember_heap_snapshot_type (self->side.snapshot, self->type)->symbol.label;
  gint64 growth = ember_heap_path_get_growth (path);
  gboolean is_compared = self->has_baseline && !path->is_alternative;
  gboolean has_more = is_compared && path->now.count > path->base.count && growth > 0;
  g_autofree char *bytes = format_bytes (has_more ? growth : ember_heap_figures_weigh (path->now));
  g_autofree char *change = ember_format_growth (EMBER_UNIT_BYTES, growth);
  g_autofree char *number =
      ember_format_count (*n_instances = path->now.count - (has_more ? path->base.count : 0));
  g_autofree char *count = self->side.snapshot->flaws & EMBER_HEAP_SAMPLED
                               ? g_strdup_printf (_ ("About %s"), number)
                               : g_strdup (number);

  if (has_more)
    /* Translators: a count, a type and a size. */
    return g_strdup_printf (_ ("%s more %s (%s)"), count, label, bytes);
  if (is_compared && growth != 0)
    return g_strdup_printf ("%s %s (%s, %s)", count, label, bytes, change);
  return g_strdup_printf ("%s %s (%s)", count, label, bytes);
}

char *
ember_retention_dup_path_sentence (const EmberRetention *self, const EmberHeapPath *path)
{
  g_autoptr (GPtrArray) steps = ember_retention_list_steps (self, path);
  gint64 count;
  g_autofree char *subject = dup_subject (self, path, &count);
  g_autofree char *root = dup_holder (ember_retention_type_of (self, steps->pdata[0]));
  g_autofree char *means = dup_means (self, path, steps);
  /* Translators: a root and a means, such as "static Changed through an event handler". */
  g_autofree char *holder =
      means != NULL ? g_strdup_printf (_ ("%s through %s"), root, means) : g_strdup (root);

  if (path->is_alternative)
    return g_strdup_printf (ngettext ("%s is also held by %s.", "%s are also held by %s.", count), subject,
                            holder);
  /* Translators: such as "80 Photo (8 MB)", and what holds them. */
  return g_strdup_printf (ngettext ("%s is held by %s.", "%s are held by %s.", count), subject, holder);
}

char *
ember_retention_dup_sentence (const EmberRetention *self)
{
  const char *label = ember_heap_snapshot_type (self->side.snapshot, self->type)->symbol.label;

  if (self->paths->len > 0)
    return ember_retention_dup_path_sentence (self, ember_retention_path (self, 0));
  return g_strdup_printf (
      self->node != EMBER_NO_NODE ? _ ("No root leads to this %s.") : _ ("No root leads to any %s."), label);
}

static void
add_sentence (GString *text, const char *sentence)
{
  if (sentence != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
}

char *
ember_retention_dup_advice (const EmberRetention *self)
{
  const EmberHeapPath *path = self->paths->len > 0 ? ember_retention_path (self, 0) : NULL;
  EmberCulprit culprit = path != NULL ? ember_retention_find_culprit (self, path) : EMBER_CULPRIT_NONE;
  gint64 n_unreachable = self->side.heap->type_unreachable[self->type].count;
  g_autofree char *count = ember_format_count (n_unreachable);
  g_autofree char *unreachable = g_strdup_printf (
      ngettext ("%s more is unreachable.", "%s more are unreachable.", n_unreachable), count);
  GString *text = g_string_new (NULL);

  if (path == NULL)
    add_sentence (
        text, _ ("Unreachable objects are garbage that awaits collection, or constants that need no root."));
  if (culprit != EMBER_CULPRIT_NONE)
    add_sentence (text, _ (culprits[culprit].advice));
  if (path != NULL && culprit != EMBER_CULPRIT_LARGE_BUFFER && is_large_buffer (self, path))
    add_sentence (text, _ (culprits[EMBER_CULPRIT_LARGE_BUFFER].advice));
  if (self->paths->len > self->n_main_paths)
    add_sentence (text, _ ("What is held in more than one way stays until every path to it is cut."));
  if (path != NULL && n_unreachable > 0 && self->node == EMBER_NO_NODE)
    add_sentence (text, unreachable);
  return g_string_free (text, FALSE);
}

static char *
dup_objects (gint64 n_objects)
{
  g_autofree char *count = ember_format_count (n_objects);

  return g_strdup_printf (ngettext ("%s object", "%s objects", n_objects), count);
}

char *
ember_retention_dup_step_caption (const EmberRetention *self, const EmberHeapStep *step)
{
  const EmberHeapType *type = ember_retention_type_of (self, step);
  g_autofree char *objects = dup_objects (ember_heap_type_scale (type, step->n_nodes));

  if (type->root != EMBER_ROOT_NONE)
    return g_strdup (_ (roots[type->root].caption));
  /* Translators: %s is such as "200 objects". */
  return step->repeats ? g_strdup_printf (_ ("%s in a chain"), objects) : g_steal_pointer (&objects);
}

char *
ember_retention_dup_path_caption (const EmberRetention *self, const EmberHeapPath *path)
{
  g_autofree char *objects = dup_objects (path->now.count);
  g_autofree char *bytes = format_bytes (ember_heap_figures_weigh (path->now));
  g_autofree char *more = ember_format_growth (EMBER_UNIT_COUNT, path->now.count - path->base.count);
  g_autofree char *growth = ember_format_growth (EMBER_UNIT_BYTES, ember_heap_path_get_growth (path));
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s, %s", objects, bytes);
  if (ember_heap_trie_step (&self->trie, path->last_step)->repeats)
    g_string_append_printf (text, "\n%s", _ ("In a chain"));
  if (path->is_alternative)
    g_string_append_printf (text, "\n%s", _ ("Also held this way"));
  else if (self->has_baseline && path->now.count == path->base.count &&
           ember_heap_path_get_growth (path) == 0)
    g_string_append_printf (text, "\n%s", _ ("As in the baseline"));
  else if (self->has_baseline)
    /* Translators: a change in count and in bytes. */
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Change: %s, %s"), more, growth);
  return g_string_free (text, FALSE);
}

char *
ember_heap_side_dup_summary (const EmberHeapSide *side, const EmberHeapSide *base)
{
  g_autofree char *objects = dup_objects (side->snapshot->n_objects);
  g_autofree char *bytes = format_bytes (side->snapshot->bytes);
  GString *text = g_string_new (NULL);

  g_string_printf (text, side->snapshot->flaws & EMBER_HEAP_SAMPLED ? _ ("About %s, %s") : "%s, %s", objects,
                   bytes);
  if (base->snapshot != NULL)
    {
      g_autofree char *more =
          ember_format_growth (EMBER_UNIT_COUNT, side->snapshot->n_objects - base->snapshot->n_objects);
      g_autofree char *growth =
          ember_format_growth (EMBER_UNIT_BYTES, side->snapshot->bytes - base->snapshot->bytes);

      g_string_append_printf (text, _ (" (%s and %s since the baseline)"), more, growth);
    }
  if (side->heap != NULL && side->heap->unreachable.count > 0)
    {
      g_autofree char *count = ember_format_count (side->heap->unreachable.count);
      g_autofree char *size = format_bytes (side->heap->unreachable.bytes);

      g_string_append_printf (text, _ ("; unreachable: %s, %s"), count, size);
    }
  return g_string_free (text, FALSE);
}

char *
ember_heap_side_dup_caveat (const EmberHeapSide *side, const EmberHeapSide *base)
{
  g_autofree char *own = ember_heap_snapshot_dup_caveat (side->snapshot);
  g_autofree char *earlier = base->snapshot != NULL ? ember_heap_snapshot_dup_caveat (base->snapshot) : NULL;
  g_autofree char *of_base = earlier != NULL ? g_strdup_printf (_ ("Baseline: %s"), earlier) : NULL;
  g_autoptr (GString) text = g_string_new (own);

  if (side->heap != NULL && side->heap->unreachable.count > side->snapshot->n_objects / 2)
    add_sentence (text, _ ("Most objects are unreachable: they are garbage, or their roots were not "
                           "recorded. They count in own sizes, and in no retained size."));
  add_sentence (text, of_base);
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

char *
ember_heap_snapshot_dup_title (const EmberHeapSnapshot *snapshot)
{
  g_autofree char *time = ember_format_time (snapshot->time, EMBER_MILLISECOND * 100);

  return snapshot->time >= 0 ? g_strdup_printf (_ ("Snapshot %u at %s"), snapshot->id, time)
                             : g_strdup_printf (_ ("Snapshot %u"), snapshot->id);
}

char *
ember_heap_snapshot_describe (const EmberHeapSnapshot *snapshot)
{
  g_autofree char *title = ember_heap_snapshot_dup_title (snapshot);
  g_autofree char *summary =
      ember_heap_side_dup_summary (&(EmberHeapSide){ .snapshot = snapshot }, &(EmberHeapSide){ 0 });
  g_autofree char *caveat = ember_heap_snapshot_dup_caveat (snapshot);

  return g_strjoin ("\n", title, summary, caveat, NULL);
}
