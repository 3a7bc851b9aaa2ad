#include "ember-cell.h"

#include "ember-canvas.h"
#include "ember-format.h"

#define INDENT 14
#define EXPANDER_SIZE 18
#define SWATCH_SIZE 10
#define GAP 7
#define ROOM_FOR_NAME 280
#define TEXT_LIMIT 500
#define LONGEST_USUAL_NUMBER 16
#define NOTE_OPACITY 0.62f

struct _EmberCell
{
  GtkWidget parent_instance;
  EmberCellContent content;
};

G_DEFINE_FINAL_TYPE (EmberCell, ember_cell, GTK_TYPE_WIDGET)

EmberCellContent
ember_cell_content_of_symbol (const EmberSymbol *symbol)
{
  return (EmberCellContent){ g_strdup (symbol->label), g_strdup (symbol->name_space),
                             .is_bold = symbol->owner == EMBER_OWNER_MINE, .symbol = symbol };
}

EmberCellContent
ember_cell_content_with_amount (EmberCellContent content, EmberUnit unit, double value)
{
  content.unit = unit == EMBER_UNIT_TIME ? "ms" : unit == EMBER_UNIT_BYTES ? "bytes" : "count";
  content.amount = unit == EMBER_UNIT_TIME ? value / EMBER_MILLISECOND : value;
  return content;
}

EmberCellContent
ember_cell_content_of_cost (const EmberProfile *profile, gint64 weight)
{
  double share = ember_profile_share (profile, weight);

  if (weight == 0)
    return ember_cell_content_with_amount ((EmberCellContent){ NULL, g_strdup ("0"), TRUE }, profile->unit,
                                           0);
  return ember_cell_content_with_amount ((EmberCellContent){ ember_format_value (profile->unit, weight),
                                                             ember_format_share (share), TRUE, .bar = share },
                                         profile->unit, (double) weight);
}

static void
content_clear (EmberCellContent *content)
{
  g_free (content->text);
  g_free (content->note);
}

/* Numbers of the usual lengths all get the same room, so that a drag moves nothing. */
static int
count_digits (const EmberCellContent *content)
{
  int length = content->text != NULL ? (int) g_utf8_strlen (content->text, -1) : 0;

  return length > LONGEST_USUAL_NUMBER ? length + 2 : content->note != NULL ? 16 : 8;
}

GtkWidget *
ember_cell_new (EmberCellContent content)
{
  EmberCell *self = g_object_new (EMBER_TYPE_CELL, NULL);

  ember_cell_set_content (self, content);
  return GTK_WIDGET (self);
}

void
ember_cell_set_content (EmberCell *self, EmberCellContent content)
{
  g_autofree char *label =
      g_strstrip (g_strjoin (" ", content.text != NULL ? content.text : "", content.note, NULL));

  if (count_digits (&content) != count_digits (&self->content))
    gtk_widget_queue_resize (GTK_WIDGET (self));
  content_clear (&self->content);
  self->content = content;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  if (content.expander >= EMBER_EXPANDER_COLLAPSED)
    gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                                 content.expander == EMBER_EXPANDER_EXPANDED, -1);
  else
    gtk_accessible_reset_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static int
indentation_of (EmberCell *self)
{
  double room = MAX (gtk_widget_get_width (GTK_WIDGET (self)) - ROOM_FOR_NAME, 0);

  return (int) (self->content.depth * MIN (room / MAX (self->content.deepest, 1), INDENT));
}

gboolean
ember_cell_is_expander_at (EmberCell *self, double x)
{
  return self->content.expander >= EMBER_EXPANDER_COLLAPSED && x >= indentation_of (self) - GAP &&
         x < indentation_of (self) + EXPANDER_SIZE + GAP;
}

static PangoLayout *
layout_new (GtkWidget *widget, const char *text, gboolean is_bold)
{
  g_autofree char *start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), TEXT_LIMIT));
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, start);

  if (is_bold)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

static int
width_of (GtkWidget *widget, const char *text)
{
  g_autoptr (PangoLayout) layout = layout_new (widget, text, FALSE);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static GdkRGBA
text_color_of (GtkWidget *widget, float opacity)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  color.alpha *= adw_style_manager_get_high_contrast (adw_style_manager_get_default ()) ? 1 : opacity;
  return color;
}

/* Numbers end at @right, and all else begins at @left. Returns: the width of the text. */
static int
append_text (EmberCell *self, GtkSnapshot *snapshot, const char *text, int left, int right)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean is_note = text == self->content.note;
  g_autoptr (PangoLayout) layout = NULL;
  GdkRGBA color = text_color_of (widget, is_note || self->content.is_faint ? NOTE_OPACITY : 1);
  int width;
  int height;

  if (text == NULL || right - left < 2 * GAP)
    return 0;
  layout = layout_new (widget, text, self->content.is_bold && !is_note);
  pango_layout_set_width (layout, (right - left) * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, &width, &height);

  /* Half of a namespace says nothing. */
  if (is_note && self->content.symbol != NULL && pango_layout_is_ellipsized (layout))
    return 0;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (self->content.is_number ? right - width : left,
                                                          (gtk_widget_get_height (widget) - height) >> 1));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
  return width;
}

static void
append_rounded (GtkSnapshot *snapshot, graphene_rect_t bounds, EmberColor color)
{
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (
      snapshot, gsk_rounded_rect_init_from_rect (&outline, &bounds, MIN (bounds.size.width / 2, 3)));
  gtk_snapshot_append_color (
      snapshot,
      &(GdkRGBA){ (float) ember_color_channel (color, 0), (float) ember_color_channel (color, 1),
                  (float) ember_color_channel (color, 2), (float) ember_color_channel (color, 3) },
      &bounds);
  gtk_snapshot_pop (snapshot);
}

static void
append_expander (EmberCell *self, GtkSnapshot *snapshot, int left)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GdkRGBA color = text_color_of (widget, 0.75f);
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (left, 0, EXPANDER_SIZE, gtk_widget_get_height (widget)));

  cairo_translate (cr, left + EXPANDER_SIZE / 2.0 - 1, gtk_widget_get_height (widget) / 2.0);
  cairo_rotate (cr, self->content.expander == EMBER_EXPANDER_EXPANDED ? G_PI_2 : 0);
  cairo_move_to (cr, -2, -4);
  cairo_line_to (cr, 2, 0);
  cairo_line_to (cr, -2, 4);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
append_number (EmberCell *self, GtkSnapshot *snapshot, const EmberTheme *theme)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int width = gtk_widget_get_width (widget);
  int right = width - 4;

  if (self->content.bar > 0)
    append_rounded (snapshot,
                    GRAPHENE_RECT_INIT (0, 1, MAX ((int) (width * MIN (self->content.bar, 1)), 1),
                                        gtk_widget_get_height (widget) - 2),
                    ember_color_fade (theme->accent, 0.22));
  if (self->content.note != NULL)
    {
      append_text (self, snapshot, self->content.note, 0, right);
      right -= width_of (widget, "00.0%") + GAP + 2;
    }
  append_text (self, snapshot, self->content.text, 0, right);
}

static void
ember_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberCell *self = EMBER_CELL (widget);
  const EmberCellContent *content = &self->content;
  EmberTheme theme = ember_get_current_theme ();
  int left = indentation_of (self);

  if (content->is_number)
    {
      append_number (self, snapshot, &theme);
      return;
    }

  if (content->expander >= EMBER_EXPANDER_COLLAPSED)
    append_expander (self, snapshot, left);
  left += content->expander != EMBER_EXPANDER_NONE ? EXPANDER_SIZE : 0;
  if (content->symbol != NULL || content->span != NULL)
    {
      append_rounded (snapshot,
                      GRAPHENE_RECT_INIT (left, (gtk_widget_get_height (widget) - SWATCH_SIZE) >> 1,
                                          SWATCH_SIZE, SWATCH_SIZE),
                      content->symbol != NULL ? ember_theme_color_of_symbol (&theme, content->symbol)
                                              : ember_theme_color_of_span (&theme, content->span));
      left += SWATCH_SIZE + GAP;
    }
  left += append_text (self, snapshot, content->text, left, gtk_widget_get_width (widget));
  append_text (self, snapshot, content->note, left + (content->text != NULL ? GAP + 2 : 0),
               gtk_widget_get_width (widget));
}

static void
ember_cell_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  PangoFontMetrics *metrics = pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  const EmberCellContent *content = &EMBER_CELL (widget)->content;

  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = PANGO_PIXELS_CEIL (pango_font_metrics_get_ascent (metrics) +
                                  pango_font_metrics_get_descent (metrics)) +
               2;
  else
    *minimum =
        content->is_number
            ? PANGO_PIXELS (pango_font_metrics_get_approximate_digit_width (metrics) * count_digits (content))
            : 0;
  *natural = *minimum;
  pango_font_metrics_unref (metrics);
}

static gboolean
ember_cell_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  const EmberCellContent *content = &EMBER_CELL (widget)->content;
  g_autofree char *text =
      content->symbol != NULL ? ember_symbol_dup_qualified_label (content->symbol) : g_strdup (content->text);
  g_autofree char *start = NULL;

  if (text == NULL || content->is_number ||
      width_of (widget, text) + indentation_of (EMBER_CELL (widget)) + 2 * EXPANDER_SIZE <
          gtk_widget_get_width (widget))
    return FALSE;
  start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), TEXT_LIMIT));
  gtk_tooltip_set_text (tooltip, start);
  return TRUE;
}

static void
ember_cell_finalize (GObject *object)
{
  content_clear (&EMBER_CELL (object)->content);
  G_OBJECT_CLASS (ember_cell_parent_class)->finalize (object);
}

static void
ember_cell_class_init (EmberCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_cell_finalize;
  widget_class->snapshot = ember_cell_snapshot;
  widget_class->measure = ember_cell_measure;
  widget_class->query_tooltip = ember_cell_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "embercell");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
ember_cell_init (EmberCell *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
