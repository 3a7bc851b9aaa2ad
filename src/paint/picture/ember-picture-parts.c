#include "picture/ember-picture-parts.h"

#include <glib/gi18n.h>
#include <math.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"
#include "compare/ember-scoreboard.h"
#include "ember-change-layout.h"
#include "ember-flame-layout.h"
#include "ember-format.h"
#include "ember-timeline-layout.h"
#include "ember-vocabulary.h"
#include "heap/ember-retention-layout.h"
#include "heap/ember-retention-words.h"
#include "picture/ember-pins.h"
#include "picture/ember-scene-sheets.h"
#include "picture/ember-sheet-layout.h"

#define GAP 12
#define FLAME_ROWS 36
#define ROWS_OF_CONTEXT 3
#define TREE_ROWS 36
#define LIST_ROWS 20
#define TOP_ROWS 6
#define TALLEST_TIMELINE 700
#define TALLEST_STRIP 260
#define FAINTEST_FRAME 3 /* pixels */

void
ember_picture_parts_remark (EmberPictureParts *self, const char *format, ...)
{
  g_autofree char *sentence = NULL;
  va_list arguments;

  va_start (arguments, format);
  sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (strstr (self->remarks->str, sentence) == NULL)
    g_string_append_printf (self->remarks, "%s%s", self->remarks->len > 0 ? " " : "", sentence);
}

static EmberStage
begin_part (const EmberPictureParts *self, const EmberProfile *profile)
{
  return (EmberStage){ profile, self->scene->review->trace, .first_hit = self->painter->list->hits->len };
}

static void
advance (EmberPictureParts *self, double height)
{
  self->box.y += height;
  self->box.height -= height;
}

static char *
describe_branch (const EmberProfile *profile, const EmberBranch *branch)
{
  g_autofree char *value = ember_format_value (profile->unit, branch->total.weight);
  g_autofree char *share = ember_format_share (ember_profile_share (profile, branch->total.weight));
  g_autofree char *change_text = NULL;
  EmberChange change;

  if (branch->depth == 0)
    return ember_profile_dup_root_label (profile);
  if (!ember_profile_is_compared (profile))
    return g_strdup_printf ("%s\n%s, %s", ember_profile_symbol (profile, branch->symbol)->name, value, share);
  change = ember_profile_judge (profile, branch->total, branch->other_total);
  change_text = ember_change_describe (profile->unit, profile->scales.per, &change);
  return g_strjoin ("\n", ember_profile_symbol (profile, branch->symbol)->name, change_text,
                    ember_change_get_caveat (&change), NULL);
}

/* Returns: the end of the last row that fits into @room. */
static double
find_cut (const EmberPictureParts *self, const EmberStage *stage, double room)
{
  const GArray *hits = self->painter->list->hits;
  double height = 0;

  for (guint i = stage->first_hit; i < hits->len; i++)
    {
      EmberBox box = g_array_index (hits, EmberHit, i).box;

      if (box.y + box.height - self->box.y <= room)
        height = MAX (height, box.y + box.height - self->box.y);
    }
  return height;
}

/* Cuts what was painted down to @room, and looks in it for the notes that have no place yet. */
static void
end_part (EmberPictureParts *self, const EmberStage *stage, double height, double room)
{
  const GPtrArray *notes = self->scene->review->notes;
  EmberDisplayList *list = self->painter->list;

  room = MAX (MIN (room, self->box.height), 0);
  if (height > room)
    {
      height = find_cut (self, stage, room);
      ember_display_list_crop (list, self->box.y + height);
      ember_picture_parts_remark (self, "%s", _ ("Rows that did not fit are left out."));
    }
  for (guint i = 0; i < notes->len && !self->options->hides_notes; i++)
    if (self->places[i].width == 0)
      self->places[i] = ember_note_locate (g_ptr_array_index (notes, i), list, stage);
  for (guint i = stage->first_hit; i < list->hits->len; i++)
    {
      const EmberHit *hit = &g_array_index (list->hits, EmberHit, i);

      if (hit->kind == EMBER_HIT_BRANCH)
        ember_paint_tip (self->painter, hit->box, describe_branch (stage->profile, hit->data));
      else if (hit->kind == EMBER_HIT_NAME)
        ember_paint_tip (self->painter, hit->box, g_strdup (hit->data));
    }
  advance (self, height + GAP);
}

static void
paint_words (EmberPictureParts *self, const char *text, EmberTextStyle style, EmberColor color)
{
  if (ember_painter_measure_paragraph (self->painter, self->box.width, text, style) <= self->box.height)
    advance (self, ember_paint_paragraph (self->painter, self->box, text, style, color) + 2);
}

/* Takes over @sheet. */
static void
paint_sheet (EmberPictureParts *self, EmberSheet *sheet, const EmberProfile *profile)
{
  g_autoptr (EmberSheet) owned = sheet;
  EmberStage stage = begin_part (self, profile);

  for (guint row = 0; row < sheet->rows->len; row++)
    self->legends |= (ember_sheet_row (sheet, row)->symbol != NULL ? EMBER_LEGEND_OWNERS : 0) |
                     (ember_sheet_row (sheet, row)->symbol != NULL && ember_sheet_row (sheet, row)->grade != 0
                          ? EMBER_LEGEND_CHANGES
                          : 0);
  if (sheet->rows->len > 0)
    end_part (self, &stage, ember_paint_sheet (self->painter, self->box, sheet), INFINITY);
}

/* Returns: how many rows a table gets, of which it would like @wanted. */
static guint
count_rows (const EmberPictureParts *self, guint wanted)
{
  return self->options->height > 0 ? (guint) MAX (self->box.height / (self->painter->row_height + 2) - 2, 1)
                                   : wanted;
}

/* Returns: the depths from and to which the graph has what the picture is about. */
static EmberRange
find_subject (const EmberPictureParts *self, EmberOutline *outline, EmberBranch *top)
{
  const GPtrArray *notes = self->scene->review->notes;
  const EmberBranch *hot = ember_outline_follow_hot_path (outline, top);
  EmberRange depths = { G_MAXINT64, 0 };

  for (guint i = 0; i < notes->len && !self->options->hides_notes; i++)
    {
      const EmberBranch *branch = ember_note_find_branch (g_ptr_array_index (notes, i), outline);

      if (branch != NULL)
        depths = (EmberRange){ MIN (depths.from, branch->depth), MAX (depths.to, branch->depth) };
    }
  if (depths.to > 0)
    return depths;
  while (hot != top &&
         (ember_outline_is_inverted (outline) ||
          ember_profile_symbol (ember_outline_get_profile (outline), hot->symbol)->owner != EMBER_OWNER_MINE))
    hot = hot->parent;
  return (EmberRange){ hot->depth, hot->depth };
}

/* Returns: the height down to the last row that has a frame wide enough to make out. */
static double
measure_plain_rows (const EmberPictureParts *self, const EmberStage *stage)
{
  const GArray *hits = self->painter->list->hits;
  double height = 0;

  for (guint i = stage->first_hit; i < hits->len; i++)
    {
      EmberBox box = g_array_index (hits, EmberHit, i).box;

      if (box.width >= FAINTEST_FRAME)
        height = MAX (height, box.y + box.height - self->box.y);
    }
  return height;
}

static void
paint_gone (EmberPictureParts *self, const EmberProfile *profile, const GArray *gone)
{
  EmberStage stage = begin_part (self, profile);

  ember_paint_gone_strip (self->painter,
                          (EmberBox){ self->box.x, self->box.y, self->box.width, self->painter->row_height },
                          profile, gone);
  end_part (self, &stage, self->painter->row_height, INFINITY);
}

static void
paint_flame (EmberPictureParts *self, EmberProfile *profile, GVariant *viewpoint)
{
  g_autoptr (EmberOutline) outline =
      ember_outline_new (profile, self->options->is_inverted && profile == self->scene->profile);
  g_autoptr (GArray) gone = ember_profile_is_compared (profile) ? ember_profile_list_gone (profile) : NULL;
  EmberBranch *zoom = ember_outline_find_stored (outline, viewpoint, "zoom");
  EmberRange subject = find_subject (self, outline, zoom != NULL ? zoom : ember_outline_get_root (outline));
  double row = self->painter->row_height;
  double room = self->box.height - (gone != NULL && gone->len > 0 ? row + GAP : 0);
  gint64 n_rows = MIN ((gint64) (room / row),
                       self->options->height > 0
                           ? G_MAXINT
                           : MAX (FLAME_ROWS, subject.to - subject.from + 2 * (gint64) ROWS_OF_CONTEXT));
  gint64 first =
      CLAMP (MAX (subject.to + ROWS_OF_CONTEXT + 1 - n_rows, zoom != NULL ? (gint64) zoom->depth - 2 : 0), 0,
             subject.from);
  EmberStage stage = begin_part (self, profile);
  double height = ember_paint_flame_graph (
      self->painter, (EmberBox){ self->box.x, self->box.y, self->box.width, (double) n_rows * row },
      &(EmberFlameView){ outline, zoom, .to = 1, .scroll = (double) first * row });

  self->legends |= gone != NULL ? EMBER_LEGEND_CHANGES : EMBER_LEGEND_OWNERS;
  if (ember_outline_is_inverted (outline))
    ember_picture_parts_remark (self, "%s", _ ("Bottom up: each method has its callers beneath it."));
  if (gone != NULL)
    ember_picture_parts_remark (self, "%s", _ ("Widths are the current run’s."));
  if (zoom != NULL && zoom->depth > 0)
    ember_picture_parts_remark (self, _ ("Zoomed to %s."),
                                ember_profile_symbol (profile, zoom->symbol)->label);
  if (first > 0)
    ember_picture_parts_remark (
        self, ngettext ("%u row above is left out.", "%u rows above are left out.", first), (guint) first);
  end_part (self, &stage, height - (double) first * row,
            MAX (measure_plain_rows (self, &stage), (double) MIN (subject.to + 1 - first, n_rows) * row));
  if (gone != NULL && gone->len > 0)
    paint_gone (self, profile, gone);
}

static void
paint_tree (EmberPictureParts *self)
{
  g_autoptr (EmberOutline) outline = ember_outline_new (self->scene->profile, self->options->is_inverted);

  if (self->options->is_inverted)
    ember_picture_parts_remark (self, "%s", _ ("Bottom up: each method has its callers beneath it."));
  ember_picture_parts_remark (self, "%s", _ ("The smallest branches are left out."));
  paint_sheet (self, ember_sheet_of_tree (self->scene, outline, count_rows (self, TREE_ROWS)),
               self->scene->profile);
}

/* As a strip it shows where the range lies, and leaves the threads out. */
static void
paint_timeline (EmberPictureParts *self, EmberSide side, gboolean is_strip, double room)
{
  const EmberQuery *query;
  const EmberLanes *lanes = ember_scene_get_lanes (self->scene, side, &query);
  EmberStage stage = begin_part (self, NULL);
  EmberBox box = { self->box.x, self->box.y, self->box.width, MIN (room, self->box.height) };
  EmberTimelineView view;
  EmberRange range;
  gint64 context;
  double height;

  if (lanes == NULL)
    {
      ember_picture_parts_remark (self, "%s", _ ("This file has no timestamps, so there is no timeline."));
      return;
    }
  ember_timeline_view_init (&view, lanes, query);
  range = ember_trace_clamp (lanes->trace, query->range);
  context = is_strip ? 4 * (range.to - range.from) : 0;
  if (range.to > range.from)
    view.viewport =
        ember_trace_clamp (lanes->trace, (EmberRange){ range.from - context, range.to + context });
  if (is_strip)
    g_hash_table_add (view.hidden, GUINT_TO_POINTER (ember_track_key (EMBER_TRACK_IDLE_GROUP, 0)));
  if (is_strip && lanes->trace->metrics->len > 0)
    {
      g_hash_table_add (view.hidden, GUINT_TO_POINTER (ember_track_key (EMBER_TRACK_THREAD_GROUP, 0)));
      g_hash_table_add (view.hidden, GUINT_TO_POINTER (ember_track_key (EMBER_TRACK_COUNTER_GROUP, 0)));
    }
  height = ember_paint_timeline (self->painter, box, &view);
  if (is_strip)
    ember_paint_timeline_range (self->painter, (EmberBox){ box.x, box.y, box.width, height }, &view);
  if (side == EMBER_CURRENT)
    stage.axis = ember_timeline_get_axis (self->painter, box, &view);
  self->legends |= lanes->trace->thread_samples != NULL ? EMBER_LEGEND_OWNERS : 0;
  end_part (self, &stage, height, box.height);
  ember_timeline_view_clear (&view);
}

static void
paint_timelines (EmberPictureParts *self)
{
  const EmberQuery *query;
  double room = self->options->height > 0 ? self->box.height : TALLEST_TIMELINE;

  if (ember_scene_get_lanes (self->scene, EMBER_BASELINE, &query) == NULL)
    {
      paint_timeline (self, EMBER_CURRENT, FALSE, room);
      return;
    }
  paint_words (self, _ ("Baseline"), EMBER_TEXT_BOLD, self->painter->theme.text);
  paint_timeline (self, EMBER_BASELINE, TRUE, room / 2 - self->painter->row_height);
  paint_words (self, _ ("Current"), EMBER_TEXT_BOLD, self->painter->theme.text);
  paint_timeline (self, EMBER_CURRENT, TRUE, room / 2);
}

static void
paint_summary (EmberPictureParts *self)
{
  EmberScene *scene = self->scene;
  const EmberDiagnosis *diagnosis = ember_scene_get_diagnosis (scene);
  const EmberTheme *theme = &self->painter->theme;

  if (scene->comparison != NULL)
    {
      EmberScoreboard board = ember_scoreboard_compute (scene->comparison);
      g_autofree char *verdict = ember_scoreboard_dup_verdict (&board);

      paint_words (self, verdict, EMBER_TEXT_BOLD, theme->text);
    }
  else
    paint_words (self, diagnosis->headline, EMBER_TEXT_BOLD, theme->text);
  for (guint i = 0; scene->comparison == NULL && i < diagnosis->findings->len; i++)
    {
      const EmberFinding *finding = g_ptr_array_index (diagnosis->findings, i);
      g_autofree char *text =
          g_strdup_printf (_ ("%s: %s"), ember_finding_kind_get_label (finding->kind), finding->summary);

      advance (self, 3);
      paint_words (self, text, EMBER_TEXT_NORMAL, theme->text);
    }
  advance (self, GAP);
  if (scene->profile->series != NULL)
    paint_sheet (self,
                 ember_sheet_of_methods (scene,
                                         ember_scene_get_own_profile (scene)->self[0].weight <
                                             scene->profile->total[0].weight,
                                         TOP_ROWS),
                 NULL);
  paint_sheet (self, ember_sheet_of_scorecard (scene), NULL);
}

static gboolean
paint_retention (EmberPictureParts *self, GError **error)
{
  const EmberRetention *retention =
      ember_scene_get_retention (self->scene, self->options->heap_type, self->cancellable, error);
  g_autofree char *sentence = NULL;
  EmberStage stage = begin_part (self, NULL);

  if (retention == NULL)
    return FALSE;
  sentence = ember_retention_dup_sentence (retention);
  paint_words (self, sentence, EMBER_TEXT_NORMAL, self->painter->theme.text);
  stage.has_heap_nodes = TRUE;
  self->legends |= EMBER_LEGEND_OWNERS;
  ember_picture_parts_remark (self, "%s",
                              _ ("Roots are at the top, and a wider band stands for more bytes."));
  end_part (
      self, &stage,
      ember_paint_retention (self->painter, self->box, &(EmberRetentionView){ retention, .is_still = TRUE })
          .y,
      INFINITY);
  return TRUE;
}

static gboolean
paint_heap_view (EmberPictureParts *self, GError **error)
{
  const EmberHeapTable *table = ember_scene_get_heap_table (self->scene, self->cancellable, error);
  EmberPictureView view = self->options->view;
  EmberProfile *dominators;

  if (table == NULL || (view == EMBER_VIEW_RETENTION && !paint_retention (self, error)))
    return FALSE;
  if (view == EMBER_VIEW_DOMINATORS)
    {
      if ((dominators = ember_scene_get_dominators (self->scene, self->cancellable, error)) == NULL)
        return FALSE;
      paint_flame (self, dominators, NULL);
    }
  if (view == EMBER_VIEW_HEAP_TYPES || self->options->has_top_rows)
    paint_sheet (
        self,
        ember_sheet_of_heap_types (self->scene, table,
                                   view == EMBER_VIEW_HEAP_TYPES ? count_rows (self, LIST_ROWS) : TOP_ROWS),
        NULL);
  return TRUE;
}

static void
paint_view (EmberPictureParts *self)
{
  EmberScene *scene = self->scene;

  switch (self->options->view)
    {
    case EMBER_VIEW_TIMELINE:
      paint_timelines (self);
      break;
    case EMBER_VIEW_EVENTS:
      paint_sheet (self, ember_sheet_of_events (scene, self->options, count_rows (self, LIST_ROWS)), NULL);
      break;
    case EMBER_VIEW_SUMMARY:
      paint_summary (self);
      break;
    case EMBER_VIEW_TREE:
      paint_tree (self);
      break;
    case EMBER_VIEW_METHODS:
      paint_sheet (self, ember_sheet_of_methods (scene, FALSE, count_rows (self, LIST_ROWS)), NULL);
      break;
    case EMBER_VIEW_OBJECT_TYPES:
      paint_sheet (self, ember_sheet_of_object_types (scene, count_rows (self, LIST_ROWS)), NULL);
      break;
    default:
      paint_flame (self, scene->profile, scene->review->viewpoint);
      break;
    }
}

gboolean
ember_paint_picture_parts (EmberPictureParts *self, GError **error)
{
  const EmberPictureOptions *options = self->options;
  EmberScene *scene = self->scene;
  gboolean has_top_rows = options->has_top_rows && scene->profile->series != NULL &&
                          options->view != EMBER_VIEW_METHODS && options->view != EMBER_VIEW_SUMMARY;
  double reserved =
      has_top_rows ? MIN ((TOP_ROWS + 2) * (self->painter->row_height + 2) + GAP, self->box.height / 2) : 0;
  double top = self->box.y;

  if (options->has_timeline && options->view != EMBER_VIEW_TIMELINE)
    paint_timeline (self, EMBER_CURRENT, TRUE, MIN (TALLEST_STRIP, self->box.height / 3));
  if (ember_view_is_of_heap (options->view))
    return paint_heap_view (self, error);
  if (scene->comparison_error != NULL && options->view != EMBER_VIEW_SUMMARY &&
      ember_view_is_of_profile (options->view))
    {
      g_propagate_error (error, g_error_copy (scene->comparison_error));
      return FALSE;
    }

  self->box.height -= reserved;
  if (!ember_view_is_of_profile (options->view) ||
      ember_view_suits (options->view, scene->review->trace, &scene->review->query))
    paint_view (self);
  self->box.height += reserved;
  if (has_top_rows)
    paint_sheet (self, ember_sheet_of_methods (scene, FALSE, TOP_ROWS), NULL);
  if (self->box.y == top)
    paint_words (self, _ ("This selection has nothing for this view."), EMBER_TEXT_NORMAL,
                 self->painter->theme.faint_text);
  return TRUE;
}
