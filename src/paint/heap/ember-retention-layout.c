#include "ember-retention-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"
#include "ember-retention-shapes.h"
#include "heap/ember-retention-words.h"

#define FIRST_PATHS 3
#define PATHS_PER_ROUND 6
#define PATH_LIMIT 300
/* A longer path keeps its first and last boxes, and folds the rest into one. */
#define BOX_LIMIT 10
#define BOXES_BEFORE_FOLD 3
#define BOXES_AFTER_FOLD 4

#define MARGIN 12
#define COLUMN_GAP 14
#define BAND_GAP 32
#define NARROWEST_COLUMN 150
#define WIDEST_COLUMN 320
#define EDGE_LENGTH 24
#define BRANCH_LENGTH 46
#define EDGE_INSET 22
#define THINNEST_EDGE 2
#define THICKEST_EDGE 16
#define CHIP_GAP 4

/* A box on a path, for the steps from `first` up to `end`. */
typedef struct
{
  EmberPlaceKind kind;
  guint first;
  guint end;
  EmberBox box;
  double exit; /* where its edges go on from, beneath the room for its insides */
} Unit;

typedef struct
{
  guint path;
  GPtrArray *steps;
  GArray *units;
  guint n_shared; /* units that the column before has drawn */
  gboolean has_fold;
} Column;

typedef struct
{
  EmberPainter *painter;
  const EmberRetentionView *view;
  const EmberRetention *retention;
  guint n_slots;
  double column_width;
  double heaviest;
  EmberVertex extent;
} Layout;

guint32
ember_place_to_id (EmberPlace place)
{
  return (place.path << 8 | place.position) << 3 | (place.kind + 1);
}

EmberPlace
ember_place_from_id (guint32 id)
{
  return (EmberPlace){ (id & 7) - 1, id >> 11, id >> 3 & 0xff };
}

static Unit *
unit_at (const Column *column, guint position)
{
  return &g_array_index (column->units, Unit, position);
}

static Column
column_new (const EmberRetention *retention, guint path)
{
  Column self = { path, ember_retention_list_steps (retention, ember_retention_path (retention, path)),
                  g_array_new (FALSE, FALSE, sizeof (Unit)) };

  for (guint first = 0, end; first < self.steps->len; first = end)
    {
      end = first + 1 + ember_retention_count_internals (retention, self.steps, first);
      g_array_append_vals (self.units,
                           &(Unit){ end == self.steps->len ? EMBER_PLACE_INSTANCES
                                    : end > first + 1      ? EMBER_PLACE_COLLECTION
                                                           : EMBER_PLACE_STEP,
                                    first, end },
                           1);
    }
  self.has_fold = self.units->len > BOX_LIMIT;
  if (self.has_fold)
    {
      g_array_remove_range (self.units, BOXES_BEFORE_FOLD + 1,
                            self.units->len - BOXES_BEFORE_FOLD - BOXES_AFTER_FOLD - 1);
      unit_at (&self, BOXES_BEFORE_FOLD)->kind = EMBER_PLACE_FOLD;
      unit_at (&self, BOXES_BEFORE_FOLD)->end = unit_at (&self, BOXES_BEFORE_FOLD + 1)->first;
    }
  return self;
}

static void
column_clear (gpointer column)
{
  g_ptr_array_unref (((Column *) column)->steps);
  g_array_unref (((Column *) column)->units);
}

static guint
count_shared (const Column *a, const Column *b)
{
  for (guint count = 0;; count++)
    {
      const Unit *first = unit_at (a, count);
      const Unit *second = unit_at (b, count);

      if (MAX (first->kind, second->kind) > EMBER_PLACE_COLLECTION ||
          a->steps->pdata[first->end - 1] != b->steps->pdata[second->end - 1])
        return count;
    }
}

static guint32
id_of (const Column *column, const Unit *unit)
{
  return ember_place_to_id ((EmberPlace){ unit->kind, column->path, unit->first });
}

static gboolean
is_expanded (const Layout *self, guint32 id)
{
  return self->view->expanded != NULL && g_hash_table_contains (self->view->expanded, GUINT_TO_POINTER (id));
}

/* Returns: the box that it takes, which is as wide as @room unless @hugs_text. It is painted if @id is not 0.
 */
static EmberBox
place_card (Layout *self,
            EmberCard card,
            EmberBox room,
            gboolean hugs_text,
            guint32 id,
            const EmberHeapType *type)
{
  const EmberTheme *theme = &self->painter->theme;

  if (hugs_text)
    room.width = MIN (room.width, ember_card_measure_width (self->painter, &card));
  room.height = ember_card_measure_height (self->painter, &card, room.width);
  if (id == 0)
    return room;
  if (id == self->view->focus || (theme->is_high_contrast && card.fill != 0))
    {
      card.border = id == self->view->focus ? theme->accent : theme->text;
      card.border_width = id == self->view->focus ? 3 : MAX (card.border_width, 1);
    }
  ember_paint_card (self->painter, room, &card);
  ember_paint_hit (self->painter, (EmberHit){ room, EMBER_HIT_NODE, id, type });
  self->extent =
      (EmberVertex){ MAX (self->extent.x, room.x + room.width), MAX (self->extent.y, room.y + room.height) };
  return room;
}

static EmberBox
place_chip (Layout *self, const char *text, EmberBox room, guint32 id, const EmberHeapType *type)
{
  const EmberTheme *theme = &self->painter->theme;
  EmberCard card = {
    text, "", EMBER_TEXT_SMALL, theme->background, ember_color_mix (theme->background, theme->text, 0.35), 1
  };

  return place_card (self, card, room, TRUE, id, type);
}

/* Lays steps out one beneath the other, until @room is full. Returns: the height that they take. */
static double
place_hidden_steps (Layout *self,
                    const Column *column,
                    guint first,
                    guint end,
                    EmberBox room,
                    gboolean paints)
{
  double top = room.y;

  for (guint i = first; i < end; i++)
    {
      const EmberHeapStep *step = column->steps->pdata[i];
      const EmberHeapType *type = ember_retention_type_of (self->retention, step);
      g_autofree char *text = ember_retention_dup_step_title (self->retention, step);
      g_autofree char *rest = g_strdup_printf (_ ("%u more: see the outline"), end - i);
      gboolean is_full =
          i + 1 < end && room.y + place_chip (self, text, room, 0, NULL).height + self->painter->row_height >
                             top + room.height;
      guint32 id = paints ? ember_place_to_id ((EmberPlace){ EMBER_PLACE_STEP, column->path, i }) : 0;

      room.y += place_chip (self, is_full ? rest : text, room, id, type).height + CHIP_GAP;
      if (is_full)
        break;
    }
  return room.y - top;
}

static EmberBox
room_for_insides (const Unit *unit)
{
  return (EmberBox){ unit->box.x + MARGIN / 2.0, unit->box.y + unit->box.height + CHIP_GAP,
                     unit->box.width - MARGIN / 2.0, G_MAXINT };
}

static EmberBox
place_box (Layout *self, const Column *column, const Unit *unit, EmberBox room, gboolean paints)
{
  const EmberTheme *theme = &self->painter->theme;
  const EmberHeapStep *step = column->steps->pdata[unit->first];
  const EmberHeapType *type = ember_retention_type_of (self->retention, step);
  guint n_steps = unit->end - unit->first;
  gboolean is_fold = unit->kind == EMBER_PLACE_FOLD;
  g_autofree char *title = is_fold ? g_strdup_printf (ngettext ("+%u step", "+%u steps", n_steps), n_steps)
                                   : ember_heap_type_dup_title (type);
  g_autofree char *caption = unit->kind == EMBER_PLACE_INSTANCES
                                 ? ember_retention_dup_path_caption (
                                       self->retention, ember_retention_path (self->retention, column->path))
                                 : ember_retention_dup_step_caption (self->retention, step);
  EmberCard card = { title, caption,
                     type->symbol.owner == EMBER_OWNER_MINE ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL,
                     theme->owners[type->symbol.owner] };
  guint32 id = paints ? id_of (column, unit) : 0;

  if (is_fold)
    return place_chip (self, title, room, id, NULL);
  if (type->root != EMBER_ROOT_NONE)
    card = (EmberCard){ title,
                        caption,
                        EMBER_TEXT_BOLD,
                        ember_color_mix (theme->background, theme->neutral, 0.6),
                        theme->faint_text,
                        1 };
  if (unit->kind == EMBER_PLACE_INSTANCES)
    card = (EmberCard){ title, caption, EMBER_TEXT_BOLD, card.fill, theme->text, 2 };
  return place_card (self, card, room, FALSE, id, type);
}

/* The name of the edge that leads to a box stands just above it. Returns: its height. */
static double
place_field (Layout *self, const Column *column, const Unit *unit, double x, double bottom, gboolean paints)
{
  const EmberHeapStep *step = column->steps->pdata[unit->first];
  EmberCard card = { ember_heap_get_edge_label (self->retention->side.heap, step->field), "",
                     EMBER_TEXT_SMALL };
  EmberBox box = { x + EDGE_INSET + THICKEST_EDGE / 2.0, 0,
                   self->column_width - EDGE_INSET - THICKEST_EDGE / 2.0 };

  if (step->field == 0 || unit->kind == EMBER_PLACE_FOLD)
    return 0;
  box.height = ember_card_measure_height (self->painter, &card, box.width);
  box.y = bottom - box.height;
  if (paints)
    ember_paint_card (self->painter, box, &card);
  return box.height;
}

static void
place_column (Layout *self, Column *column, const Column *before, EmberVertex corner)
{
  column->n_shared = before != NULL ? count_shared (before, column) : 0;
  for (guint i = 0; i < column->units->len; i++)
    {
      Unit *unit = unit_at (column, i);
      double field_height = place_field (self, column, unit, 0, 0, FALSE);
      double length = i == column->n_shared ? BRANCH_LENGTH + field_height
                                            : MAX (EDGE_LENGTH, field_height + CHIP_GAP * 2);
      EmberBox room = { corner.x, i > 0 ? unit_at (column, i - 1)->exit + length : corner.y,
                        self->column_width };

      if (i < column->n_shared)
        {
          *unit = *unit_at (before, i);
          continue;
        }
      unit->box = place_box (self, column, unit, room, FALSE);
      unit->exit = unit->box.y + unit->box.height;
      if (unit->kind == EMBER_PLACE_COLLECTION && !self->view->is_still)
        unit->exit +=
            place_hidden_steps (self, column, unit->first + 1, unit->end, room_for_insides (unit), FALSE);
    }
}

/* An edge carries the bytes of its own path, and of those beside it that share its end. */
static void
paint_edges (Layout *self, const Column *columns, guint n_columns)
{
  const EmberTheme *theme = &self->painter->theme;
  gboolean is_alternative = ember_retention_path (self->retention, columns->path)->is_alternative;
  EmberColor color = ember_color_mix (theme->background, theme->text,
                                      (is_alternative ? 0.2 : 0.34) + theme->is_high_contrast * 0.3);

  for (guint i = MAX (columns->n_shared, 1); i < columns->units->len; i++)
    {
      const Unit *from = unit_at (columns, i - 1);
      EmberVertex start = { from->box.x + EDGE_INSET, from->box.y + from->box.height };
      EmberVertex end = { unit_at (columns, i)->box.x + EDGE_INSET, unit_at (columns, i)->box.y };
      double bytes = 0;

      for (guint next = 0; next < n_columns && (next == 0 || columns[next].n_shared > i); next++)
        bytes += (double) ember_heap_figures_weigh (
            ember_retention_path (self->retention, columns[next].path)->now);
      /* A branch turns off beneath the insides, and at once, to pass above the box in that column. */
      if (start.x != end.x)
        start.y = from->exit;
      ember_paint_flow (self->painter, start, end, EDGE_LENGTH,
                        CLAMP (THICKEST_EDGE * bytes / self->heaviest, THINNEST_EDGE, THICKEST_EDGE), color);
    }
}

static void
paint_insides (Layout *self, const Column *column, const Unit *unit)
{
  guint n_hidden = unit->end - unit->first - 1;
  g_autofree char *text =
      g_strdup_printf (ngettext ("+%u internal step", "+%u internal steps", n_hidden), n_hidden);
  EmberBox room = room_for_insides (unit);

  if (is_expanded (self, id_of (column, unit)))
    place_hidden_steps (self, column, unit->first + 1, unit->end, room, TRUE);
  else
    place_chip (self, text, room, id_of (column, unit), NULL);
}

/* The folded steps go in the lane to the right, as near to the fold as they fit. */
static void
paint_unfolded (Layout *self, const Column *column, const Unit *fold)
{
  double top = unit_at (column, BOXES_BEFORE_FOLD - 1)->exit + BRANCH_LENGTH;
  double bottom = unit_at (column, column->units->len - 1)->exit + BAND_GAP / 2.0;
  EmberBox room = { fold->box.x + self->column_width + COLUMN_GAP, MIN (top, fold->box.y),
                    self->column_width };
  EmberColor color = self->painter->theme.faint_text;
  double height;

  room.height = bottom - room.y;
  height = place_hidden_steps (self, column, fold->first, fold->end, room, TRUE);
  ember_paint_fill (self->painter,
                    (EmberBox){ fold->box.x + fold->box.width, fold->box.y + fold->box.height / 2,
                                room.x - CHIP_GAP - fold->box.x - fold->box.width, 1 },
                    color);
  ember_paint_fill (self->painter, (EmberBox){ room.x - CHIP_GAP - 1, room.y, 2, height - CHIP_GAP }, color);
}

static void
paint_boxes (Layout *self, const Column *column)
{
  for (guint i = column->n_shared; i < column->units->len; i++)
    {
      const Unit *unit = unit_at (column, i);

      place_box (self, column, unit, unit->box, TRUE);
      place_field (self, column, unit, unit->box.x, unit->box.y, TRUE);
      if (unit->kind == EMBER_PLACE_COLLECTION && !self->view->is_still)
        paint_insides (self, column, unit);
      if (unit->kind == EMBER_PLACE_FOLD && is_expanded (self, id_of (column, unit)))
        paint_unfolded (self, column, unit);
    }
}

/* Paints as many of @columns as fit side by side. Returns: how many that is. */
static guint
paint_band (Layout *self, Column *columns, guint n_columns, double top)
{
  guint count = 0;

  for (guint slot = 0; count < n_columns; count++)
    {
      guint n_needed = 1 + (columns[count].has_fold && !self->view->is_still);

      if (count > 0 && slot + n_needed > self->n_slots)
        break;
      place_column (self, &columns[count], count > 0 ? &columns[count - 1] : NULL,
                    (EmberVertex){ MARGIN + slot * (self->column_width + COLUMN_GAP), top });
      slot += n_needed;
    }
  for (guint i = count; i-- > 0;)
    paint_edges (self, columns + i, count - i);
  for (guint i = 0; i < count; i++)
    paint_boxes (self, &columns[i]);
  return count;
}

static void
paint_round (Layout *self, guint first, guint end)
{
  g_autoptr (GArray) array = g_array_new (FALSE, FALSE, sizeof (Column));
  Column *columns;

  g_array_set_clear_func (array, column_clear);
  for (guint path = first; path < end; path++)
    {
      Column column = column_new (self->retention, path);
      guint position = array->len;

      /* Beside the last path that it has most in common with. */
      for (guint i = 0, most = 1; i < array->len; i++)
        if (count_shared (&g_array_index (array, Column, i), &column) >= most)
          {
            most = count_shared (&g_array_index (array, Column, i), &column);
            position = i + 1;
          }
      g_array_insert_val (array, position, column);
    }

  columns = (Column *) array->data;
  for (guint done = 0; done < array->len;)
    {
      if (self->extent.y > 0)
        ember_paint_fill (self->painter,
                          (EmberBox){ MARGIN, self->extent.y + BAND_GAP / 2.0,
                                      self->n_slots * (self->column_width + COLUMN_GAP) - COLUMN_GAP, 1 },
                          self->painter->theme.rule);
      done += paint_band (self, columns + done, array->len - done,
                          self->extent.y > 0 ? self->extent.y + BAND_GAP : MARGIN);
    }
}

static void
paint_more (Layout *self, guint n_shown)
{
  guint n_left = self->retention->paths->len - n_shown;
  g_autofree char *text = g_strdup_printf (ngettext ("+%u more path", "+%u more paths", n_left), n_left);
  const EmberTheme *theme = &self->painter->theme;

  if (n_left > 0)
    place_card (
        self,
        (EmberCard){ text, "", EMBER_TEXT_BOLD, ember_color_mix (theme->background, theme->accent, 0.2) },
        (EmberBox){ MARGIN, self->extent.y + BAND_GAP / 2.0, self->column_width }, TRUE,
        ember_place_to_id ((EmberPlace){ EMBER_PLACE_MORE, n_shown }), NULL);
}

/* Nothing here depends on what has been expanded. */
static void
choose_scales (Layout *self, double width)
{
  const EmberRetention *retention = self->retention;
  double room = width - 2 * MARGIN + COLUMN_GAP;
  double narrowest = NARROWEST_COLUMN * self->painter->row_height / 20;
  guint n_wanted = 0;

  for (guint i = 0; i < MIN (retention->paths->len, FIRST_PATHS); i++)
    {
      Column column = column_new (retention, i);

      n_wanted += 1 + (column.has_fold && !self->view->is_still);
      column_clear (&column);
    }
  for (guint i = 0; i < retention->n_main_paths; i++)
    self->heaviest += (double) ember_heap_figures_weigh (ember_retention_path (retention, i)->now);
  self->heaviest = MAX (self->heaviest, 1);
  self->n_slots = MAX (MIN ((guint) (MAX (room, 0) / (narrowest + COLUMN_GAP)), n_wanted), 1);
  self->column_width =
      floor (CLAMP (room / self->n_slots - COLUMN_GAP, narrowest, MAX (narrowest, WIDEST_COLUMN)));
}

EmberVertex
ember_paint_retention (EmberPainter *painter, EmberBox box, const EmberRetentionView *view)
{
  Layout layout = { painter, view, view->retention };
  guint first_item = painter->list->items->len;
  guint first_hit = painter->list->hits->len;
  guint n_paths = MIN (view->retention->paths->len, PATH_LIMIT);
  double zoom = view->zoom > 0 ? view->zoom : 1;
  guint n_shown = 0;

  choose_scales (&layout, box.width);
  for (guint round = 0; round <= view->n_extra_rounds && n_shown < n_paths; round++)
    {
      guint end = MIN (n_paths, FIRST_PATHS + round * PATHS_PER_ROUND);

      paint_round (&layout, n_shown, end);
      n_shown = end;
    }
  paint_more (&layout, n_shown);
  ember_display_list_transform (painter->list, first_item, first_hit, zoom,
                                (EmberVertex){ box.x - view->offset.x, box.y - view->offset.y });
  return (EmberVertex){ (layout.extent.x + MARGIN) * zoom, (layout.extent.y + MARGIN) * zoom };
}

char *
ember_retention_describe_place (const EmberRetention *retention, EmberPlace place)
{
  const EmberHeapPath *path = ember_retention_path (retention, place.path);
  g_autoptr (GPtrArray) steps = ember_retention_list_steps (retention, path);
  const EmberHeapStep *step = steps->pdata[place.position];
  const EmberHeapType *type = ember_retention_type_of (retention, step);
  g_autofree char *title = ember_heap_type_dup_title (type);
  g_autofree char *caption = ember_retention_dup_step_caption (retention, step);
  g_autofree char *sentence = ember_retention_dup_path_sentence (retention, path);

  switch (place.kind)
    {
    case EMBER_PLACE_MORE:
      return g_strjoin ("\n", _ ("More paths"), sentence, NULL);
    case EMBER_PLACE_FOLD:
      return g_strjoin ("\n", _ ("The middle of a long path"), _ ("Click to show or hide its steps."), NULL);
    case EMBER_PLACE_COLLECTION:
      return g_strjoin ("\n", title, type->symbol.name, caption,
                        _ ("Click to show or hide its internal steps."), NULL);
    default:
      return g_strjoin ("\n", title, type->symbol.name,
                        place.kind == EMBER_PLACE_INSTANCES ? sentence : caption, NULL);
    }
}

guint32
ember_retention_find_place (const EmberRetention *retention, const char *type_name)
{
  guint32 id = 0;

  for (guint path = 0; id == 0 && path < MIN (retention->paths->len, FIRST_PATHS); path++)
    {
      Column column = column_new (retention, path);

      for (guint i = 0; id == 0 && i < column.units->len; i++)
        if (g_str_equal (ember_retention_type_of (retention, column.steps->pdata[unit_at (&column, i)->first])
                             ->symbol.name,
                         type_name))
          id = id_of (&column, unit_at (&column, i));
      column_clear (&column);
    }
  return id;
}
