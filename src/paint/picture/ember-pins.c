#include "picture/ember-pins.h"

#include <math.h>

#include "ember-tracks.h"
#include "ember-viewpoint.h"

#define DISC_CORNERS 24
#define PIN_STEP 6
#define PIN_REACH 120
#define NARROWEST_PLACE 5

const char *
ember_note_get_name (const EmberNote *note)
{
  const char *name = NULL;

  if (!g_variant_lookup (note->viewpoint, "heap-node", "&s", &name) &&
      !g_variant_lookup (note->viewpoint, "heap-type", "&s", &name))
    g_variant_lookup (note->viewpoint, "method", "&s", &name);
  return name;
}

static const char *
name_of (const EmberProfile *profile, const EmberBranch *branch)
{
  return ember_profile_symbol (profile, branch->symbol)->name;
}

/* Returns: for how many frames, from @branch up, its callers are those at the end of @path. */
static guint
count_shared_callers (const EmberProfile *profile, const EmberBranch *branch, const char *const *path)
{
  guint length = path != NULL ? g_strv_length ((char **) path) : 0;
  guint count = 0;

  for (; count < length && branch->depth > 0 &&
         g_str_equal (name_of (profile, branch), path[length - 1 - count]);
       branch = branch->parent)
    count++;
  return count;
}

/* Returns: (nullable) */
static const char *
name_hit (const EmberHit *hit, const EmberStage *stage)
{
  if (hit->kind == EMBER_HIT_NAME)
    return hit->data;
  if (hit->kind == EMBER_HIT_NODE && stage->has_heap_nodes && hit->data != NULL)
    return ((const EmberHeapType *) hit->data)->symbol.name;
  if ((hit->kind == EMBER_HIT_BRANCH || hit->kind == EMBER_HIT_GONE) && stage->profile != NULL)
    return ember_profile_symbol (stage->profile, hit->id)->name;
  return NULL;
}

/* The frame with the callers that the note was made under, or else the costliest. */
static EmberBox
locate_name (const EmberNote *note, const EmberDisplayList *list, const EmberStage *stage)
{
  const char *name = ember_note_get_name (note);
  g_autofree const char **path = NULL;
  EmberBox place = { 0 };
  guint most_shared = 0;
  gint64 most_weight = -1;

  g_variant_lookup (note->viewpoint, "path", "^a&s", &path);
  for (guint i = stage->first_hit; i < list->hits->len; i++)
    {
      const EmberHit *hit = &g_array_index (list->hits, EmberHit, i);
      const EmberBranch *branch = hit->kind == EMBER_HIT_BRANCH ? hit->data : NULL;
      guint shared;
      gint64 weight;

      if (g_strcmp0 (name_hit (hit, stage), name) != 0)
        continue;
      shared = branch != NULL ? count_shared_callers (stage->profile, branch, path) : 0;
      weight = branch != NULL ? branch->total.weight : 0;
      if (shared > most_shared || (shared == most_shared && weight > most_weight))
        {
          place = hit->box;
          most_shared = shared;
          most_weight = weight;
        }
    }
  return place;
}

/* A track that has been scrolled beneath the pinned ones is out of sight. */
static EmberBox
find_hit (const EmberDisplayList *list, const EmberStage *stage, EmberHit wanted)
{
  for (guint i = stage->first_hit; i < list->hits->len; i++)
    {
      const EmberHit *hit = &g_array_index (list->hits, EmberHit, i);
      const EmberHit *front;

      if (hit->kind != wanted.kind || hit->id != wanted.id || hit->data != wanted.data)
        continue;
      front =
          ember_display_list_pick (list, hit->box.x + hit->box.width / 2, hit->box.y + hit->box.height / 2);
      if (front != NULL && (front->kind != EMBER_HIT_RULER || front == hit) &&
          (front->kind != EMBER_HIT_TRACK || wanted.kind != EMBER_HIT_TRACK || front == hit))
        return hit->box;
    }
  return (EmberBox){ 0 };
}

static EmberBox
place_on_axis (const EmberAxis *axis, EmberBox track, gint64 start, gint64 end)
{
  EmberBox place;

  if (axis->width == 0 || track.width == 0 || start >= axis->range.to || end < axis->range.from)
    return (EmberBox){ 0 };
  place = ember_axis_place (axis, track, start, end);
  return ember_box_inset (place, MIN (place.width - NARROWEST_PLACE, 0) / 2, 0);
}

/* In a crowd, a span has no hit of its own. */
static EmberBox
locate_span (const EmberSpan *span, const EmberDisplayList *list, const EmberStage *stage)
{
  EmberBox place = find_hit (list, stage, (EmberHit){ .kind = EMBER_HIT_SPAN, span->kind, span });

  if (place.width > 0)
    return place;
  return place_on_axis (
      &stage->axis,
      find_hit (list, stage,
                (EmberHit){ .kind = EMBER_HIT_TRACK, ember_track_key_of_span_kind (span->kind) }),
      span->start, ember_span_end (span));
}

static EmberBox
locate_time (GVariant *viewpoint, const EmberDisplayList *list, const EmberStage *stage)
{
  EmberBox track = find_hit (
      list, stage, (EmberHit){ .kind = EMBER_HIT_TRACK, ember_track_key (EMBER_TRACK_ACTIVITY, 0) });
  EmberRange range;

  if (g_variant_lookup (viewpoint, "event", "(&sxx)", NULL, &range.from, NULL))
    range.to = range.from;
  else if (!g_variant_lookup (viewpoint, "range", "(xx)", &range.from, &range.to))
    return (EmberBox){ 0 };
  if (track.width == 0)
    track = find_hit (list, stage, (EmberHit){ .kind = EMBER_HIT_RULER });
  range.from = CLAMP (range.from, 0, EMBER_TIME_LIMIT);
  return place_on_axis (&stage->axis, track, range.from, CLAMP (range.to, range.from, EMBER_TIME_LIMIT));
}

EmberBox
ember_note_locate (const EmberNote *note, const EmberDisplayList *list, const EmberStage *stage)
{
  const EmberSpan *span =
      stage->trace != NULL ? ember_viewpoint_find_span (note->viewpoint, stage->trace) : NULL;

  if (ember_note_get_name (note) != NULL)
    return locate_name (note, list, stage);
  return span != NULL ? locate_span (span, list, stage) : locate_time (note->viewpoint, list, stage);
}

EmberBranch *
ember_outline_find_stored (EmberOutline *outline, GVariant *viewpoint, const char *key)
{
  EmberBranch *branch = ember_outline_get_root (outline);
  g_autofree const char **names = NULL;

  if (viewpoint == NULL || !g_variant_lookup (viewpoint, key, "^a&s", &names))
    return NULL;
  for (const char **name = names; *name != NULL && branch != NULL; name++)
    {
      guint count;
      EmberBranch *children = ember_outline_get_children (outline, branch, &count);

      branch = NULL;
      for (guint i = 0; i < count && branch == NULL; i++)
        if (g_str_equal (name_of (ember_outline_get_profile (outline), &children[i]), *name))
          branch = &children[i];
    }
  return branch;
}

EmberBranch *
ember_note_find_branch (const EmberNote *note, EmberOutline *outline)
{
  const EmberProfile *profile = ember_outline_get_profile (outline);
  const char *name = ember_note_get_name (note);
  EmberBranch *branch = ember_outline_is_inverted (outline)
                            ? NULL
                            : ember_outline_find_stored (outline, note->viewpoint, "path");

  for (guint32 id = 1; name != NULL && branch == NULL && id < profile->tree->symbols->symbols->len; id++)
    if (g_strcmp0 (ember_profile_symbol (profile, id)->name, name) == 0)
      branch = ember_outline_locate (outline, id, NULL);
  return branch;
}

static void
paint_disc (EmberPainter *painter, EmberVertex center, double radius, double stretch, EmberColor color)
{
  GArray *vertices = g_array_new (FALSE, FALSE, sizeof (EmberVertex));

  for (int i = 0; i < DISC_CORNERS; i++)
    {
      double angle = 2 * G_PI * (i + 0.5) / DISC_CORNERS;

      g_array_append_vals (vertices,
                           &(EmberVertex){ center.x + radius * cos (angle) + copysign (stretch, cos (angle)),
                                           center.y + radius * sin (angle) },
                           1);
    }
  ember_paint_path (painter, EMBER_ITEM_AREA, vertices, color);
}

static EmberBox
box_around (EmberVertex center)
{
  return ember_box_inset ((EmberBox){ center.x, center.y }, -EMBER_PIN_SIZE / 2.0, -EMBER_PIN_SIZE / 2.0);
}

/* The colour of text is the one that no kind of data has. */
void
ember_paint_pin (EmberPainter *painter, EmberVertex center, guint number)
{
  g_autofree char *text = g_strdup_printf ("%u", number);
  double stretch = MAX (ember_painter_measure (painter, text, EMBER_TEXT_BOLD) + 5 - EMBER_PIN_SIZE, 0) / 2;

  paint_disc (painter, center, EMBER_PIN_SIZE / 2.0, stretch, painter->theme.text);
  ember_paint_text (painter, ember_box_inset (box_around (center), -stretch, 0), text, EMBER_TEXT_BOLD,
                    painter->theme.background, 0.5);
}

/* Returns: how much harm a pin would do there. */
static double
judge_spot (const EmberDisplayList *list, EmberBox place, EmberBox bounds, EmberVertex center)
{
  EmberBox box = box_around (center);
  const EmberHit *hit = ember_display_list_pick (list, center.x, center.y);
  gboolean is_inside = box.x >= place.x && box.x + box.width <= place.x + place.width &&
                       ember_boxes_meet ((EmberBox){ center.x, center.y, 1, 1 }, place);
  double distance = MAX (center.x - place.x - place.width, 0) + MAX (place.x - center.x, 0) +
                    2 * MAX (center.y - place.y - place.height, 0);

  if (box.x < bounds.x || box.x + box.width > bounds.x + bounds.width || center.y > bounds.y + bounds.height)
    return INFINITY;
  return 1000.0 * ember_display_list_count_texts (list, ember_box_inset (box, -1, 1)) +
         (is_inside ? 0 : 10 + distance + (hit != NULL && hit->data != NULL ? 40 : 0));
}

void
ember_paint_pinned_place (EmberPainter *painter, EmberBox place, EmberBox bounds, guint number)
{
  double right = place.x + place.width - EMBER_PIN_SIZE / 2.0 - 3;
  double rows[] = { place.y + MIN (place.height, painter->row_height + 2) / 2 - 0.5,
                    place.y + place.height + EMBER_PIN_SIZE / 2.0 };
  EmberVertex best = { right, rows[0] };
  double least_harm = INFINITY;

  for (gsize row = 0; row < G_N_ELEMENTS (rows); row++)
    for (int i = 0; i < (int) (place.width + PIN_REACH) / PIN_STEP && least_harm > 0; i++)
      {
        /* From the right end leftwards, and then onwards from there. */
        int n_within = (int) place.width / PIN_STEP + 1;
        EmberVertex center = { i < n_within ? right - i * PIN_STEP
                                            : right + EMBER_PIN_SIZE + 3 + (i - n_within) * PIN_STEP,
                               rows[row] };
        double harm = judge_spot (painter->list, place, bounds, center);

        if (harm < least_harm)
          {
            best = center;
            least_harm = harm;
          }
      }
  ember_paint_border (painter, (EmberBox){ place.x - 1, place.y - 1, place.width + 1, place.height + 1 },
                      painter->theme.text, 2);
  ember_paint_pin (painter, best, number);
}
