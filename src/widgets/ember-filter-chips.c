#include "ember-filter-chips.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-query-terms.h"

/* In the narrowest window. Left to itself, a flow box wraps after every chip. */
#define CHIPS_THAT_FIT 4

struct _EmberFilterChips
{
  EmberPane parent_instance;
  GtkWidget *bar;
  GtkFlowBox *chips;
  EmberWorker *weigher;
};

G_DEFINE_FINAL_TYPE (EmberFilterChips, ember_filter_chips, EMBER_TYPE_PANE)

static GtkWidget *
button_new (const char *icon, const char *action, guint position)
{
  return g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "action-target", g_variant_new_uint32 (position),
                       "action-name", action, NULL);
}

static GtkWidget *
append_chip (EmberFilterChips *self, guint position)
{
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 44, NULL);

  gtk_widget_add_css_class (chip, "term");
  gtk_box_append (GTK_BOX (chip),
                  g_object_new (GTK_TYPE_BUTTON, "child", label, "action-target",
                                g_variant_new_uint32 (position), "action-name", "trace.toggle-term", NULL));
  gtk_box_append (GTK_BOX (chip), button_new ("document-edit-symbolic", "trace.edit-term", position));
  gtk_box_append (GTK_BOX (chip), button_new ("window-close-symbolic", "trace.remove-term", position));
  gtk_flow_box_append (self->chips, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", chip, "focusable", FALSE,
                                                  "halign", GTK_ALIGN_START, NULL));
  return chip;
}

static GtkWidget *
find_chip (EmberFilterChips *self, guint position)
{
  GtkFlowBoxChild *child = gtk_flow_box_get_child_at_index (self->chips, (int) position);

  return child != NULL ? gtk_flow_box_child_get_child (child) : NULL;
}

/* Takes over @text. */
static void
name_button (GtkWidget *button, char *text)
{
  gtk_widget_set_tooltip_text (button, text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  g_free (text);
}

static void
show_term (GtkWidget *chip, const char *term, gboolean is_on)
{
  GtkWidget *toggle = gtk_widget_get_first_child (chip);

  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (toggle))), term);
  /* Translators: in these four, %s is a filter term such as "ns:Shop". */
  name_button (toggle, g_strdup_printf (is_on ? _ ("Switch Off %s") : _ ("Switch On %s"), term));
  name_button (gtk_widget_get_next_sibling (toggle), g_strdup_printf (_ ("Edit %s"), term));
  name_button (gtk_widget_get_last_child (chip), g_strdup_printf (_ ("Remove %s"), term));
  if (is_on)
    gtk_widget_remove_css_class (chip, "off");
  else
    gtk_widget_add_css_class (chip, "off");
}

/* Chips are used again, so that the one that was clicked keeps the keyboard. */
static void
show_scope (EmberPane *pane)
{
  EmberFilterChips *self = EMBER_FILTER_CHIPS (pane);
  const EmberFilter *filter = ember_selection_get_query (ember_pane_get_selection (self))->filter;
  guint count = ember_filter_count (filter);

  for (guint i = 0; i < count; i++)
    show_term (find_chip (self, i) != NULL ? find_chip (self, i) : append_chip (self, i),
               ((const EmberTerm *) g_ptr_array_index (filter->terms, i))->text,
               ember_filter_is_on (filter, i));
  while (find_chip (self, count) != NULL)
    gtk_flow_box_remove (self->chips, find_chip (self, count));
  gtk_flow_box_set_min_children_per_line (self->chips, MIN (count, CHIPS_THAT_FIT));
  gtk_flow_box_set_max_children_per_line (self->chips, MAX (count, 1));
  gtk_widget_set_visible (self->bar, count > 0);
  ember_worker_cancel (self->weigher);
}

static char *
describe_effect (const EmberProfile *profile, guint position)
{
  const EmberTerm *term = g_ptr_array_index (profile->query.filter->terms, position);
  g_autofree char *weight = NULL;

  if (!ember_filter_is_on (profile->query.filter, position))
    return g_strdup (_ ("Switched off. Click to switch it on."));
  if (!ember_term_is_about_frames (term))
    return g_strdup (_ ("Applies to events. Click to switch it off."));
  if (term->action == EMBER_TERM_FOLD)
    return g_strdup (_ ("Charges these frames to their callers; the total stays. Click to switch it off."));
  weight = ember_format_value (profile->unit, ember_profile_weigh_term (profile, position));
  /* Translators: %s is a cost, such as "2.1 s". */
  return g_strdup_printf (_ ("Removes %s from the selection. Click to switch it off."), weight);
}

static gpointer
describe_effects (gpointer request, GCancellable *cancellable, GError **error)
{
  const EmberProfile *profile = request;
  GStrv effects = g_new0 (char *, ember_filter_count (profile->query.filter) + 1);

  for (guint i = 0;
       i < ember_filter_count (profile->query.filter) && !g_cancellable_is_cancelled (cancellable); i++)
    effects[i] = describe_effect (profile, i);
  return effects;
}

static void
show_effects (gpointer self, gpointer result, const GError *error)
{
  g_auto (GStrv) effects = result;

  for (guint i = 0; effects[i] != NULL && find_chip (self, i) != NULL; i++)
    gtk_widget_set_tooltip_text (gtk_widget_get_first_child (find_chip (self, i)), effects[i]);
}

static const EmberWork weighing = { describe_effects, show_effects, (GDestroyNotify) ember_profile_unref,
                                    (GDestroyNotify) g_strfreev };

static void
show_profile (EmberPane *pane)
{
  if (ember_pane_get_profile (pane)->query.filter != NULL)
    ember_worker_submit (EMBER_FILTER_CHIPS (pane)->weigher,
                         ember_profile_ref (ember_pane_get_profile (pane)));
}

static void
attach (EmberPane *pane)
{
  EMBER_FILTER_CHIPS (pane)->weigher = ember_pane_hire (pane, &weighing);
}

static void
ember_filter_chips_class_init (EmberFilterChipsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;
  EMBER_PANE_CLASS (klass)->show_profile = show_profile;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-filter-chips.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFilterChips, bar);
  gtk_widget_class_bind_template_child (widget_class, EmberFilterChips, chips);
}

static void
ember_filter_chips_init (EmberFilterChips *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
