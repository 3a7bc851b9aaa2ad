#include "picture/ember-scene-sheets.h"

#include <glib/gi18n.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"
#include "compare/ember-scoreboard.h"
#include "ember-format.h"
#include "ember-overview.h"
#include "heap/ember-retention-words.h"
#include "picture/ember-pins.h"

static EmberSheet *
sheet_new (const char *subject)
{
  EmberSheet *self = ember_sheet_new ();

  ember_sheet_add_column (self, subject, FALSE);
  return self;
}

static void
add_change_columns (EmberSheet *self)
{
  ember_sheet_add_column (self, _ ("Baseline"), TRUE);
  ember_sheet_add_column (self, _ ("Current"), TRUE);
  ember_sheet_add_column (self, "Δ", TRUE);
  ember_sheet_add_column (self, "Δ%", TRUE);
}

void
ember_sheet_add_cost_columns (EmberSheet *self, const EmberProfile *profile)
{
  if (ember_profile_is_compared (profile))
    {
      add_change_columns (self);
      return;
    }
  ember_sheet_add_column (self, _ ("Inclusive"), TRUE);
  ember_sheet_add_column (self, _ ("Exclusive"), TRUE);
}

void
ember_sheet_add_cost (EmberSheet *self, const EmberProfile *profile, gint64 weight)
{
  double share = ember_profile_share (profile, weight);

  ember_sheet_add_cell (self, weight > 0 ? (EmberSheetCell){ ember_format_value (profile->unit, weight),
                                                             ember_format_share (share), share }
                                         : (EmberSheetCell){ g_strdup ("0") });
}

void
ember_sheet_add_change (EmberSheet *self, EmberUnit unit, EmberPer per, const EmberChange *change)
{
  g_autofree char **words = ember_change_dup_columns (unit, per, change);

  for (guint i = 0; i < 3; i++)
    ember_sheet_add_text (self, words[i]);
  ember_sheet_add_cell (self, (EmberSheetCell){ words[3], words[3][0] != '\0' && !change->is_significant
                                                              ? g_strdup (ember_change_get_verdict (change))
                                                              : NULL });
}

/* Begins a row for @name, unless the sheet is full and no note is about it. Returns: whether it did. */
static gboolean
offer_row (EmberSheet *self, const EmberScene *scene, guint limit, const char *name, EmberSheetRow row)
{
  const GPtrArray *notes = scene->review->notes;
  gboolean is_wanted = self->rows->len < limit;

  for (guint i = 0; i < notes->len && !is_wanted; i++)
    is_wanted = g_strcmp0 (ember_note_get_name (g_ptr_array_index (notes, i)), name) == 0;
  row.hit = (EmberHit){ .kind = EMBER_HIT_NAME, .data = name };
  if (is_wanted)
    ember_sheet_add_row (self, row);
  self->n_left_out += !is_wanted;
  return is_wanted;
}

static void
add_label (EmberSheet *self, const char *label, const EmberSymbol *symbol)
{
  ember_sheet_add_cell (
      self, (EmberSheetCell){ g_strdup (label), symbol != NULL ? g_strdup (symbol->name_space) : NULL });
}

/* @symbols is nullable. */
static void
add_changes (EmberSheet *self,
             const EmberScene *scene,
             const GArray *rows,
             const EmberProfile *symbols,
             guint limit)
{
  const EmberScales *scales = &scene->comparison->scales;

  add_change_columns (self);
  for (guint i = 0; i < rows->len; i++)
    {
      const EmberChangeRow *row = &g_array_index (rows, EmberChangeRow, i);
      const EmberSymbol *symbol = symbols != NULL ? ember_profile_symbol (symbols, row->id) : NULL;
      const EmberChange *change = symbols != NULL ? &row->self : &row->total;

      if (!offer_row (self, scene, change->before + change->after > 0 ? limit : 0, row->name,
                      (EmberSheetRow){ .symbol = symbol, .grade = ember_change_grade (change) }))
        continue;
      add_label (self, row->label, symbol);
      ember_sheet_add_change (self, scales->unit, scales->per, change);
    }
}

EmberSheet *
ember_sheet_of_methods (EmberScene *scene, gboolean only_own, guint limit)
{
  const EmberProfile *profile = only_own ? ember_scene_get_own_profile (scene) : scene->profile;
  g_autoptr (GArray) rows = NULL;
  EmberSheet *self;

  if (scene->comparison != NULL)
    {
      self = sheet_new (only_own ? _ ("My code, with what it calls") : _ ("Exclusive cost of"));
      rows = ember_changes_of_symbols (only_own ? ember_scene_get_own_comparison (scene) : scene->comparison);
      add_changes (self, scene, rows, profile, limit);
      return self;
    }

  self = sheet_new (only_own ? _ ("My code, with what it calls") : _ ("Method"));
  rows = ember_hot_spots_of_symbols (profile, EMBER_SORT_SELF);
  ember_sheet_add_cost_columns (self, profile);
  for (guint i = 0; i < rows->len; i++)
    {
      const EmberHotSpot *spot = &g_array_index (rows, EmberHotSpot, i);
      const EmberSymbol *symbol = ember_profile_symbol (profile, spot->id);

      if (!offer_row (self, scene, spot->self.weight > 0 ? limit : 0, spot->name,
                      (EmberSheetRow){ .symbol = symbol }))
        continue;
      add_label (self, spot->label, symbol);
      ember_sheet_add_cost (self, profile, spot->total.weight);
      ember_sheet_add_cost (self, profile, spot->self.weight);
    }
  return self;
}

EmberSheet *
ember_sheet_of_object_types (EmberScene *scene, guint limit)
{
  const EmberProfile *profile = scene->profile;
  EmberSheet *self = sheet_new (_ ("Type"));
  g_autoptr (GArray) rows = scene->comparison != NULL ? ember_changes_of_object_types (scene->comparison)
                                                      : ember_hot_spots_of_object_types (profile);

  if (scene->comparison != NULL)
    {
      add_changes (self, scene, rows, NULL, limit);
      return self;
    }
  ember_hot_spots_sort (rows, EMBER_SORT_TOTAL);
  ember_sheet_add_column (self, profile->unit == EMBER_UNIT_BYTES ? _ ("Allocated") : _ ("Thrown"), TRUE);
  for (guint i = 0; i < rows->len; i++)
    {
      const EmberHotSpot *spot = &g_array_index (rows, EmberHotSpot, i);

      if (!offer_row (self, scene, limit, spot->name, (EmberSheetRow){ 0 }))
        continue;
      add_label (self, spot->label, NULL);
      ember_sheet_add_cost (self, profile, spot->total.weight);
    }
  return self;
}

static void
add_scores (EmberSheet *self, const EmberComparison *comparison)
{
  EmberScoreboard board = ember_scoreboard_compute (comparison);

  add_change_columns (self);
  for (const EmberScore *score = board.scores; score < board.scores + EMBER_N_SCORES; score++)
    if (ember_score_is_known (score))
      {
        ember_sheet_add_row (self, (EmberSheetRow){ .grade = score->verdict });
        ember_sheet_add_cell (
            self,
            (EmberSheetCell){ ember_score_dup_label (score),
                              score->verdict != 0 ? g_strdup (ember_score_get_verdict (score)) : NULL });
        ember_sheet_add_change (self, score->unit, score->per, &score->change);
      }
}

EmberSheet *
ember_sheet_of_scorecard (EmberScene *scene)
{
  const EmberReview *review = scene->review;
  EmberSheet *self = sheet_new (_ ("Scorecard"));
  g_autoptr (GArray) lines = NULL;
  EmberScorecard card;

  if (scene->comparison != NULL)
    {
      add_scores (self, scene->comparison);
      return self;
    }
  card = ember_scorecard_compute (review->trace, &review->query);
  lines = ember_overview_of_scorecard (review->trace, &card);
  ember_sheet_add_column (self, _ ("Total"), TRUE);
  ember_sheet_add_column (self, "", FALSE);
  for (guint i = 0; i < lines->len; i++)
    {
      const EmberOverviewLine *line = &g_array_index (lines, EmberOverviewLine, i);

      if (!line->is_recorded)
        continue;
      ember_sheet_add_row (self, (EmberSheetRow){ 0 });
      ember_sheet_add_text (self, g_strdup (line->label));
      ember_sheet_add_text (self, g_strdup (line->value));
      ember_sheet_add_text (self, g_strdup (line->detail));
    }
  return self;
}

EmberSheet *
ember_sheet_of_heap_types (EmberScene *scene, const EmberHeapTable *table, guint limit)
{
  EmberSheet *self = sheet_new (_ ("Type"));
  gboolean has_base = table->base.snapshot != NULL;

  ember_sheet_add_column (self, _ ("Count"), TRUE);
  ember_sheet_add_column (self, _ ("Own Size"), TRUE);
  ember_sheet_add_column (self, _ ("Retained"), TRUE);
  for (guint i = 0; i < table->rows->len; i++)
    {
      const EmberHeapRow *row = ember_heap_table_row (table, i);
      EmberHeapFigures growth = ember_heap_row_get_growth (row);
      const gint64 figures[][2] = { { row->now.count, growth.count },
                                    { row->now.bytes, growth.bytes },
                                    { row->now.retained, growth.retained } };

      if (!offer_row (self, scene, limit, row->symbol->name, (EmberSheetRow){ .symbol = row->symbol }))
        continue;
      add_label (self, row->symbol->label, row->symbol);
      for (gsize column = 0; column < G_N_ELEMENTS (figures); column++)
        {
          EmberUnit unit = column == 0 ? EMBER_UNIT_COUNT : EMBER_UNIT_BYTES;

          ember_sheet_add_cell (self, (EmberSheetCell){ ember_format_value (unit, figures[column][0]),
                                                        has_base && figures[column][1] != 0
                                                            ? ember_format_growth (unit, figures[column][1])
                                                            : NULL });
        }
    }
  return self;
}
