#include <pango/pangocairo.h>

#include "drawn-trace.h"
#include "ember-flame-layout.h"
#include "ember-svg.h"
#include "ember-timeline-layout.h"

#define WIDTH 1000
#define BOX ((EmberBox){ 0, 0, WIDTH, 600 })

static const char shop[] = "Shop.Main  Shop.Pay               10\n"
                           "Shop.Main  Shop.Pay   Shop.Round  40\n"
                           "Shop.Main  Shop.Ship              30\n"
                           "Shop.Main                         20\n";

static EmberPainter *painter;

static EmberOutline *
outline_new (const char *picture, gboolean is_inverted)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (picture, QUERY ());

  return ember_outline_new (profile, is_inverted);
}

static EmberDisplayList *
paint_flame_graph (EmberFlameView view)
{
  ember_paint_flame_graph (painter, BOX, &view);
  return ember_painter_finish (painter);
}

static const EmberHit *
pick_in_row (const EmberDisplayList *list, double x, int row)
{
  return ember_display_list_pick (list, x, (row + 0.5) * painter->row_height);
}

/* Points at every pixel of the row. @expected is "NAME FROM-TO" for each frame. */
static void
assert_row (EmberOutline *outline, const EmberDisplayList *list, int row, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int x = 0, end; x < WIDTH; x = end)
    {
      const EmberHit *hit = pick_in_row (list, x, row);

      for (end = x + 1; end <= WIDTH && pick_in_row (list, end, row) == hit;)
        end++;
      if (hit != NULL)
        g_string_append_printf (text, "%s%s %d-%d", text->len > 0 ? ", " : "",
                                ember_profile_symbol (ember_outline_get_profile (outline), hit->id)->name, x,
                                end);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_flame_widths_follow_weights (void)
{
  g_autoptr (EmberOutline) outline = outline_new (shop, FALSE);
  g_autoptr (EmberDisplayList) list = paint_flame_graph ((EmberFlameView){ outline, .to = 1 });

  g_assert_true (pick_in_row (list, 0, 0)->data == ember_outline_get_root (outline));
  assert_row (outline, list, 1, "Shop.Main 0-1000");
  assert_row (outline, list, 2, "Shop.Pay 0-500, Shop.Ship 500-800");
  assert_row (outline, list, 3, "Shop.Round 0-400");
  assert_row (outline, list, 4, "");
}

static void
test_flame_rounding_leaves_no_gaps (void)
{
  g_autoptr (EmberOutline) outline = outline_new ("Shop.A 1\nShop.B 1\nShop.C 1\n", FALSE);
  g_autoptr (EmberDisplayList) list = paint_flame_graph ((EmberFlameView){ outline, .to = 1 });

  assert_row (outline, list, 1, "Shop.A 0-333, Shop.B 333-667, Shop.C 667-1000");
}

static void
test_flame_inverted (void)
{
  g_autoptr (EmberOutline) outline = outline_new (shop, TRUE);
  g_autoptr (EmberDisplayList) list = paint_flame_graph ((EmberFlameView){ outline, .to = 1 });

  assert_row (outline, list, 1, "Shop.Round 0-400, Shop.Ship 400-700, Shop.Main 700-900, Shop.Pay 900-1000");
  assert_row (outline, list, 2, "Shop.Pay 0-400, Shop.Main 400-700, Shop.Main 900-1000");
}

static void
test_flame_zooms_to_a_branch (void)
{
  g_autoptr (EmberOutline) outline = outline_new (shop, FALSE);
  guint32 pay = ember_test_symbol (ember_outline_get_profile (outline), "Shop.Pay");
  g_autoptr (EmberDisplayList) list =
      paint_flame_graph ((EmberFlameView){ outline, ember_outline_locate (outline, pay, NULL), .to = 1 });

  assert_row (outline, list, 1, "Shop.Main 0-1000");
  assert_row (outline, list, 2, "Shop.Pay 0-1000");
  assert_row (outline, list, 3, "Shop.Round 0-800");
}

static void
test_flame_zooms_to_a_part (void)
{
  g_autoptr (EmberOutline) outline = outline_new (shop, FALSE);
  g_autoptr (EmberDisplayList) list =
      paint_flame_graph ((EmberFlameView){ outline, .from = 0.25, .to = 0.75 });

  assert_row (outline, list, 2, "Shop.Pay 0-500, Shop.Ship 500-1000");
  assert_row (outline, list, 3, "Shop.Round 0-300");
}

static EmberOutline *
outline_with_slivers (void)
{
  g_autoptr (GString) picture = g_string_new ("Shop.Wide 1500\n");

  for (guint i = 0; i < 500; i++)
    g_string_append_printf (picture, "Shop.Thin%u 1\n", i);
  return outline_new (picture->str, FALSE);
}

static void
test_flame_slivers_become_one_box (void)
{
  g_autoptr (EmberOutline) outline = outline_with_slivers ();
  g_autoptr (EmberDisplayList) list = paint_flame_graph ((EmberFlameView){ outline, .to = 1 });
  guint n_slivers = 0;

  assert_row (outline, list, 1, "Shop.Wide 0-750");
  for (guint i = 0; i < list->items->len; i++)
    {
      EmberBox box = g_array_index (list->items, EmberItem, i).box;

      if (box.x < 750)
        continue;
      g_assert_cmpfloat (box.x, ==, 750);
      g_assert_cmpfloat (box.width, ==, 250);
      n_slivers++;
    }
  g_assert_cmpuint (n_slivers, ==, 1);
}

static void
test_flame_of_a_very_deep_stack (void)
{
  const guint depth = 100000;
  g_autoptr (GString) picture = g_string_new (NULL);

  for (guint i = 0; i < depth; i++)
    g_string_append (picture, "A.B ");
  g_string_append (picture, "1");
  for (int is_inverted = FALSE; is_inverted <= TRUE; is_inverted++)
    {
      g_autoptr (EmberOutline) outline = outline_new (picture->str, is_inverted);
      double height = ember_paint_flame_graph (painter, BOX, &(EmberFlameView){ outline, .to = 1 });
      g_autoptr (EmberDisplayList) list = ember_painter_finish (painter);

      g_assert_cmpfloat (height, ==, (depth + 1) * painter->row_height);
      g_assert_cmpfloat (list->hits->len, <=, BOX.height / painter->row_height + 1);
    }
}

static EmberDisplayList *
paint_timeline (EmberTrace *trace, EmberRange viewport, EmberAxis *axis)
{
  g_autoptr (EmberLanes) lanes = ember_lanes_new (trace);
  EmberQuery query = EMBER_QUERY_INIT;
  EmberTimelineView view;

  ember_timeline_view_init (&view, lanes, &query);
  view.viewport = ember_trace_clamp (trace, viewport);
  *axis = ember_timeline_get_axis (painter, BOX, &view);
  ember_paint_timeline (painter, BOX, &view);
  ember_timeline_view_clear (&view);
  return ember_painter_finish (painter);
}

/* Returns: (nullable) */
static const EmberHit *
find_span (const EmberDisplayList *list, gint64 start)
{
  for (guint i = 0; i < list->hits->len; i++)
    {
      const EmberHit *hit = &g_array_index (list->hits, EmberHit, i);

      if (hit->kind == EMBER_HIT_SPAN && ((const EmberSpan *) hit->data)->start == start)
        return hit;
    }
  return NULL;
}

static void
test_timeline_items_follow_pixels (void)
{
  g_autoptr (GString) picture = g_string_new (NULL);
  g_autoptr (EmberTrace) trace = NULL;
  g_autoptr (EmberDisplayList) list = NULL;
  EmberAxis axis;

  for (guint i = 0; i < WIDTH * 30; i++)
    g_string_append_printf (picture, "as=query at=%u 1\n", i * 2);
  trace = ember_test_trace (picture->str);
  list = paint_timeline (trace, EMBER_WHOLE_RANGE, &axis);
  g_assert_cmpuint (list->items->len, <, WIDTH);
  g_assert_cmpuint (list->hits->len, <, WIDTH + 20);
  g_assert_cmpfloat (list->hits->len, >=, axis.width);
}

static void
test_timeline_draws_a_span_that_began_earlier (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("as=request  at=10   590\n"
                                                   "as=request  at=20    10\n"
                                                   "as=request  at=900  100\n");
  EmberAxis axis;
  g_autoptr (EmberDisplayList) list = paint_timeline (trace, (EmberRange){ MS (400), MS (800) }, &axis);
  const EmberHit *hit = find_span (list, MS (10));

  g_assert_nonnull (hit);
  g_assert_cmpfloat (hit->box.x, ==, axis.x);
  g_assert_cmpfloat_with_epsilon (hit->box.width, axis.width / 2, 1);
  g_assert_true (ember_display_list_pick (list, hit->box.x + 5, hit->box.y + 1) == hit);
  g_assert_null (find_span (list, MS (20)));
  g_assert_null (find_span (list, MS (900)));
}

static void
test_timeline_draws_a_span_thinner_than_a_pixel (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("as=lock  at=50001   1\n"
                                                   "as=lock  at=99000   1000\n");
  EmberAxis axis;
  g_autoptr (EmberDisplayList) list = paint_timeline (trace, EMBER_WHOLE_RANGE, &axis);
  const EmberHit *hit = find_span (list, MS (50001));

  g_assert_nonnull (hit);
  g_assert_cmpfloat_with_epsilon (hit->box.x + hit->box.width / 2, axis.x + axis.width / 2, 1.5);
}

static void
assert_svg_of_text_has (const char *text, const char *expected)
{
  g_autoptr (GMarkupParseContext) parser = g_markup_parse_context_new (&(GMarkupParser){ 0 }, 0, NULL, NULL);
  g_autoptr (EmberDisplayList) list = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *svg = NULL;

  ember_paint_text (painter, BOX, text, EMBER_TEXT_NORMAL, painter->theme.text, 0);
  list = ember_painter_finish (painter);
  bytes = ember_display_list_to_svg (list, WIDTH, 600, 1);
  svg = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  g_assert_nonnull (strstr (svg, expected));
  if (g_markup_parse_context_parse (parser, svg, -1, &error))
    g_markup_parse_context_end_parse (parser, &error);
  g_assert_no_error (error);
}

static void
test_svg_escapes_markup (void)
{
  assert_svg_of_text_has ("List<T> & </text>é", ">List&lt;T&gt; &amp; &lt;/text&gt;é</text>");
}

/* The production Char of XML 1.0, section 2.2. */
static void
test_svg_leaves_out_what_xml_forbids (void)
{
  assert_svg_of_text_has ("x\x01y\x1bz", ">x y z</text>");
  assert_svg_of_text_has ("x\xef\xbf\xbey\xef\xbf\xbfz", ">x y z</text>");
}

int
main (int argc, char **argv)
{
  g_autoptr (PangoFontMap) font_map = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (font_map);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans 11");
  int status;

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/paint/flame-widths-follow-weights", test_flame_widths_follow_weights);
  g_test_add_func ("/paint/flame-rounding-leaves-no-gaps", test_flame_rounding_leaves_no_gaps);
  g_test_add_func ("/paint/flame-inverted", test_flame_inverted);
  g_test_add_func ("/paint/flame-zooms-to-a-branch", test_flame_zooms_to_a_branch);
  g_test_add_func ("/paint/flame-zooms-to-a-part", test_flame_zooms_to_a_part);
  g_test_add_func ("/paint/flame-slivers-become-one-box", test_flame_slivers_become_one_box);
  g_test_add_func ("/paint/flame-of-a-very-deep-stack", test_flame_of_a_very_deep_stack);
  g_test_add_func ("/paint/timeline-items-follow-pixels", test_timeline_items_follow_pixels);
  g_test_add_func ("/paint/timeline-draws-a-span-that-began-earlier",
                   test_timeline_draws_a_span_that_began_earlier);
  g_test_add_func ("/paint/timeline-draws-a-span-thinner-than-a-pixel",
                   test_timeline_draws_a_span_thinner_than_a_pixel);
  g_test_add_func ("/paint/svg-escapes-markup", test_svg_escapes_markup);
  g_test_add_func ("/paint/svg-leaves-out-what-xml-forbids", test_svg_leaves_out_what_xml_forbids);
  pango_context_set_font_description (context, font);
  painter = ember_painter_new (context, ember_theme_get (FALSE, FALSE));
  g_object_unref (context);
  status = g_test_run ();
  ember_painter_free (painter);
  return status;
}
