#include "ember-flame-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "compare/ember-change-words.h"
#include "ember-format.h"
#include "heap/ember-dominator-profile.h"

/* Names are compared only among siblings that are wide enough to show one. */
#define LABELLED_WIDTH 24

typedef struct
{
  EmberBranch *branch;
  double x;
  double width;
  gboolean is_ambiguous;
} Pending;

typedef struct
{
  EmberPainter *painter;
  EmberBox box;
  const EmberFlameView *view;
  const EmberProfile *profile;
  GArray *pending; /* in place of recursion, which a deep stack could exhaust */
  guint n_rows;
} Layout;

static char *
describe_total (const EmberProfile *profile)
{
  EmberChange change;

  if (!ember_profile_is_compared (profile))
    return ember_format_value (profile->unit, profile->total[0].weight);
  change = ember_profile_judge (profile, profile->total[0], profile->other_total[0]);
  return ember_change_describe (profile->unit, profile->scales.per, &change);
}

char *
ember_profile_dup_root_label (const EmberProfile *profile)
{
  g_autofree char *total = describe_total (profile);

  if (g_str_equal (profile->query.metric, EMBER_RETAINED_METRIC))
    return g_strdup_printf (_ ("All reachable objects, %s"), total);
  /* Translators: %s is a total, such as "3.4 s". */
  return g_strdup_printf (profile->query.threads != NULL ? _ ("Chosen threads, %s") : _ ("All threads, %s"),
                          total);
}

/* Returns: the box on whole pixels, and cut to the sides of the view. */
static EmberBox
place (const Layout *layout, guint depth, double x, double width)
{
  double left = round (MAX (x, layout->box.x));
  double right = round (MIN (x + width, layout->box.x + layout->box.width));
  double row_height = layout->painter->row_height;

  return (EmberBox){ left, round (layout->box.y + depth * row_height - layout->view->scroll), right - left,
                     row_height };
}

static gboolean
is_in_view (const Layout *layout, EmberBox box)
{
  return box.width > 0 && box.y + box.height > layout->box.y && box.y < layout->box.y + layout->box.height;
}

static void
paint_change (const Layout *layout, EmberBox box, Pending item, gboolean is_dimmed)
{
  EmberChange change = ember_profile_judge (layout->profile, item.branch->total, item.branch->other_total);
  g_autofree char *badge = NULL;

  if (change.is_significant && item.branch->depth > 0 && box.width >= LABELLED_WIDTH)
    badge = ember_format_delta (layout->profile->unit, layout->profile->scales.per, &change);
  ember_paint_changed_frame (
      layout->painter, box, ember_profile_symbol (layout->profile, item.branch->symbol),
      (EmberFrameMark){ layout->painter->theme.changes[ember_change_grade (&change) + 2], badge }, is_dimmed,
      item.is_ambiguous);
}

static void
paint_branch (Layout *layout, Pending item, gboolean is_above_zoom)
{
  EmberPainter *painter = layout->painter;
  const EmberFlameView *view = layout->view;
  const EmberBranch *branch = item.branch;
  EmberBox box = place (layout, branch->depth, item.x, item.width);
  gboolean is_dimmed = view->matches != NULL ? !view->matches[branch->symbol] : is_above_zoom;

  layout->n_rows = MAX (layout->n_rows, branch->depth + 1);
  if (!is_in_view (layout, box))
    return;

  if (ember_profile_is_compared (layout->profile))
    paint_change (layout, box, item, is_dimmed);
  else
    ember_paint_frame (painter, box, ember_profile_symbol (layout->profile, branch->symbol), is_dimmed,
                       item.is_ambiguous);
  ember_paint_hit (painter, (EmberHit){ box, EMBER_HIT_BRANCH, branch->symbol, branch });
  if (branch->depth == 0)
    {
      g_autofree char *label = ember_profile_dup_root_label (layout->profile);

      ember_paint_text (painter, ember_box_inset (box, 4, 0), label, EMBER_TEXT_NORMAL, painter->theme.text,
                        0);
    }
  else if (branch->symbol == view->focus_symbol)
    ember_paint_border (painter, (EmberBox){ box.x, box.y, MAX (box.width - 1, 1), box.height - 1 },
                        painter->theme.text, branch == view->focus ? 2 : 1);
}

static gboolean
has_namesake (const Layout *layout,
              const EmberBranch *siblings,
              guint n_siblings,
              guint position,
              double scale)
{
  const char *label = ember_profile_symbol (layout->profile, siblings[position].symbol)->short_label;

  for (guint i = 0;
       i < n_siblings && (double) siblings[MAX (i, position)].total.weight * scale >= LABELLED_WIDTH; i++)
    if (i != position &&
        g_str_equal (ember_profile_symbol (layout->profile, siblings[i].symbol)->short_label, label))
      return TRUE;
  return FALSE;
}

/* Without this, children too thin to draw would look like their parent's own cost. */
static void
paint_sliver (Layout *layout, const EmberBranch *children, guint n_children, double x, double scale)
{
  gint64 weight = 0;
  EmberBox box;

  for (guint i = 0; i < n_children; i++)
    weight += children[i].total.weight;
  box = place (layout, children->depth, x, (double) weight * scale);
  box.height -= 1;
  if (is_in_view (layout, box))
    ember_paint_fill (layout->painter, box, layout->painter->theme.neutral);
}

static void
queue_children (Layout *layout, Pending parent)
{
  guint n_children;
  EmberBranch *children = ember_outline_get_children (layout->view->outline, parent.branch, &n_children);
  double scale = parent.width / (double) MAX (parent.branch->total.weight, 1);
  double x = parent.x;

  for (guint i = 0; i < n_children && x < layout->box.x + layout->box.width; i++)
    {
      double width = (double) children[i].total.weight * scale;

      if (width < 1)
        {
          paint_sliver (layout, children + i, n_children - i, x, scale);
          return;
        }
      if (x + width > layout->box.x)
        g_array_append_vals (
            layout->pending,
            &(Pending){ &children[i], x, width, has_namesake (layout, children, n_children, i, scale) }, 1);
      x += width;
    }
}

double
ember_paint_flame_graph (EmberPainter *painter, EmberBox box, const EmberFlameView *view)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  Layout layout = { painter, box, view, ember_outline_get_profile (view->outline), pending };
  EmberBranch *zoom =
      view->zoom != NULL ? (EmberBranch *) view->zoom : ember_outline_get_root (view->outline);
  double width = box.width / (view->to - view->from);

  for (EmberBranch *ancestor = zoom->parent; ancestor != NULL; ancestor = ancestor->parent)
    paint_branch (&layout, (Pending){ ancestor, box.x, box.width }, TRUE);

  g_array_append_vals (pending, &(Pending){ zoom, box.x - view->from * width, width }, 1);
  while (pending->len > 0)
    {
      Pending item = g_array_index (pending, Pending, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      paint_branch (&layout, item, FALSE);
      queue_children (&layout, item);
    }
  return layout.n_rows * painter->row_height;
}
