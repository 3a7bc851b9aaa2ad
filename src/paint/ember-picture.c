#include "ember-picture.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>
#include <pango/pangocairo.h>

#include "ember-draw.h"
#include "ember-flame-layout.h"
#include "ember-format.h"
#include "ember-legend.h"
#include "ember-svg.h"
#include "ember-timeline-layout.h"
#include "ember-tree-layout.h"
#include "ember-vocabulary.h"
#include "ember-warnings.h"

#define FONT "Cantarell,sans-serif 14.7px"
#define MARGIN 16
#define GAP 10
#define TALLEST_VIEW 2400
#define TALLEST_TREE 1200

typedef struct
{
  const EmberPictureOptions *options;
  EmberPainter *painter;
  EmberProfile *profile;
  EmberOutline *outline;
  EmberLanes *lanes; /* for the timeline only */
  GString *notes;
} Picture;

static EmberPainter *
painter_new (gboolean is_dark)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (FONT);
  cairo_font_options_t *font_options = cairo_font_options_create ();
  EmberPainter *painter;

  /* Widths must hold at any scale, and coloured fringes only suit one screen. */
  cairo_font_options_set_hint_metrics (font_options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias (font_options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, font_options);
  cairo_font_options_destroy (font_options);
  pango_context_set_round_glyph_positions (context, FALSE);
  pango_context_set_font_description (context, font);
  painter = ember_painter_new (context, ember_theme_get (is_dark, FALSE));
  g_object_unref (context);
  return painter;
}

static void
add_note (Picture *self, const char *note)
{
  g_string_append_printf (self->notes, "%s ", note);
}

static void
gather_notes (Picture *self)
{
  const EmberProfile *profile = self->profile;
  g_autoptr (GArray) warnings = ember_trace_list_warnings (profile->trace);
  g_auto (GStrv) absences =
      self->lanes != NULL ? ember_timeline_list_absences (self->lanes) : g_new0 (char *, 1);
  g_autofree char *absence = ember_metric_dup_absence (profile->query.metric);

  if (self->lanes == NULL)
    add_note (self,
              profile->series != NULL ? ember_metric_describe (profile->query.metric).description : absence);
  for (guint i = 0; i < warnings->len; i++)
    add_note (self, g_array_index (warnings, EmberWarning, i).problem);

  /* How to record them is for whoever records, not for the reader of a picture. */
  for (char **sentence = absences; *sentence != NULL; sentence++)
    {
      char *advice = strstr (*sentence, ". ");

      if (advice != NULL)
        advice[1] = '\0';
      add_note (self, *sentence);
    }
}

static double
paint_timeline (const Picture *self, EmberBox box)
{
  EmberTimelineView view;
  EmberRange range = ember_trace_clamp (self->profile->trace, self->profile->query.range);
  double height;

  ember_timeline_view_init (&view, self->lanes, &self->profile->query);
  if (range.to > range.from)
    view.viewport = range;
  height = ember_paint_timeline (self->painter, box, &view);
  ember_timeline_view_clear (&view);
  return height;
}

static double
paint_view (const Picture *self, EmberBox box)
{
  if (self->options->view == EMBER_VIEW_TIMELINE)
    return paint_timeline (self, box);
  if (self->profile->series == NULL)
    return 0;
  if (self->options->view == EMBER_VIEW_TREE)
    return ember_paint_call_tree (self->painter, box, self->outline);
  return ember_paint_flame_graph (self->painter, box, &(EmberFlameView){ self->outline, .to = 1 });
}

static double
paint_heading (const Picture *self, EmberBox box)
{
  EmberPainter *painter = self->painter;
  const EmberProfile *profile = self->profile;
  g_autofree char *description = ember_query_dup_description (profile->trace, &profile->query);
  g_autofree char *total =
      profile->series != NULL ? ember_format_value (profile->unit, profile->total[0].weight) : NULL;
  g_autofree char *subtitle =
      g_strjoin (" · ", description, total, self->options->is_inverted ? _ ("bottom up") : NULL, NULL);
  double height =
      ember_paint_paragraph (painter, box, self->options->title, EMBER_TEXT_TITLE, painter->theme.text);

  box.y += height;
  return height +
         ember_paint_paragraph (painter, box, subtitle, EMBER_TEXT_NORMAL, painter->theme.faint_text) + GAP;
}

static double
paint_footing (const Picture *self, EmberBox box, gboolean is_cut)
{
  EmberPainter *painter = self->painter;
  g_autofree char *notes = g_strconcat (
      self->notes->str, is_cut ? _ ("The view goes on below; a taller picture shows more.") : NULL, NULL);
  double legend_height = painter->row_height + GAP;

  ember_paint_legend (painter, (EmberBox){ box.x, box.y + GAP, box.width, painter->row_height });
  box.y += legend_height;
  return legend_height +
         ember_paint_paragraph (painter, box, notes, EMBER_TEXT_SMALL, painter->theme.faint_text);
}

/* Parts tell their height by being painted, so all of it is painted twice. Returns: the height. */
static int
lay_out (const Picture *self)
{
  const EmberPictureOptions *options = self->options;
  EmberPainter *painter = self->painter;
  EmberBox box = { MARGIN, MARGIN, options->width - 2 * MARGIN,
                   options->view == EMBER_VIEW_TREE ? TALLEST_TREE : TALLEST_VIEW };
  double frame = paint_heading (self, box) + paint_footing (self, box, options->height > 0) + 2 * MARGIN;
  double view_height = options->height > 0 ? MAX (options->height - frame, 0) : paint_view (self, box);
  int height = options->height > 0 ? options->height : (int) ceil (frame + MIN (view_height, box.height));
  gboolean is_cut;

  ember_display_list_free (ember_painter_finish (painter));
  ember_paint_fill (painter, (EmberBox){ 0, 0, options->width, height }, painter->theme.background);
  box.y += paint_heading (self, box);
  box.height = height - frame;
  is_cut = paint_view (self, box) > box.height + 1;

  box.y += box.height;
  ember_paint_fill (painter, (EmberBox){ 0, box.y, options->width, height - box.y },
                    painter->theme.background);
  paint_footing (self, box, is_cut);
  return height;
}

static cairo_status_t
append_to_array (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
draw_with_cairo (const EmberDisplayList *list, const EmberPictureOptions *options, int height, GError **error)
{
  g_autoptr (GByteArray) content = g_byte_array_new ();
  int device_width = (int) (options->width * options->scale);
  int device_height = (int) (height * options->scale);
  cairo_surface_t *surface =
      options->format == EMBER_PICTURE_PDF
          ? cairo_pdf_surface_create_for_stream (append_to_array, content, device_width, device_height)
          : cairo_image_surface_create (CAIRO_FORMAT_RGB24, device_width, device_height);
  cairo_t *cr = cairo_create (surface);
  cairo_status_t status;

  cairo_scale (cr, options->scale, options->scale);
  ember_display_list_draw (list, cr);
  status = cairo_status (cr);
  if (status == CAIRO_STATUS_SUCCESS && options->format == EMBER_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, append_to_array, content);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&content));
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("The picture could not be drawn: %s"),
               cairo_status_to_string (status));
  return NULL;
}

GBytes *
ember_picture_render (EmberTrace *trace,
                      const EmberQuery *query,
                      const EmberPictureOptions *options,
                      GError **error)
{
  g_autoptr (EmberPainter) painter = painter_new (options->is_dark);
  g_autoptr (EmberProfile) profile = ember_profile_new (trace, query);
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, options->is_inverted);
  g_autoptr (EmberLanes) lanes = options->view == EMBER_VIEW_TIMELINE ? ember_lanes_new (trace) : NULL;
  g_autoptr (GString) notes = g_string_new (NULL);
  Picture self = { options, painter, profile, outline, lanes, notes };
  int height;

  gather_notes (&self);
  height = lay_out (&self);
  if (options->format == EMBER_PICTURE_SVG)
    return ember_display_list_to_svg (painter->list, options->width, height, options->scale);
  return draw_with_cairo (painter->list, options, height, error);
}
