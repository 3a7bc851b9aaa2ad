#include "ember-finding-row.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-format.h"
#include "ember-installation.h"
#include "ember-pane.h"

struct _EmberFindingRow
{
  GtkListBoxRow parent_instance;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *range;
  GtkLabel *summary;
  GtkLabel *remedy;
  GtkWidget *link;
  EmberFindingKind kind;
};

G_DEFINE_FINAL_TYPE (EmberFindingRow, ember_finding_row, GTK_TYPE_LIST_BOX_ROW)

void
ember_image_show_severity (GtkImage *image, int severity)
{
  static const char *const icons[] = { "ember-healthy-symbolic", "ember-remark-symbolic",
                                       "ember-warning-symbolic", "ember-critical-symbolic" };
  static const char *const styles[] = { "success", "accent", "warning", "error" };

  gtk_image_set_from_icon_name (image, icons[severity + 1]);
  gtk_widget_set_css_classes (GTK_WIDGET (image), (const char *[]){ styles[severity + 1], NULL });
}

/* The method is what the eye should find first. */
static void
show_summary (EmberFindingRow *self, const EmberFinding *finding)
{
  const char *name = finding->method != NULL ? strstr (finding->summary, finding->method->label) : NULL;
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  if (name != NULL)
    {
      PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

      bold->start_index = name - finding->summary;
      bold->end_index = bold->start_index + strlen (finding->method->label);
      pango_attr_list_insert (attributes, bold);
    }
  gtk_label_set_text (self->summary, finding->summary);
  gtk_label_set_attributes (self->summary, attributes);
}

void
ember_finding_row_show (EmberFindingRow *self, const EmberFinding *finding, gboolean has_times)
{
  const char *title = ember_finding_kind_get_label (finding->kind);
  const char *severity = ember_severity_get_label (finding->severity);
  g_autofree char *range = ember_format_range (finding->range);
  g_autofree char *note =
      g_strjoin (" · ", severity, has_times && finding->kind != EMBER_FINDING_CAPTURE ? range : NULL, NULL);
  g_autofree char *label = g_strdup_printf ("%s: %s", severity, title);

  self->kind = finding->kind;
  ember_image_show_severity (self->icon, finding->severity);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->range, note);
  gtk_label_set_text (self->remedy, finding->remedy);
  show_summary (self, finding);
  gtk_widget_set_visible (self->link, finding->evidence.view != EMBER_EVIDENCE_NONE);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (self), finding->evidence.view != EMBER_EVIDENCE_NONE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, finding->summary, -1);
}

static void
on_help_clicked (EmberFindingRow *self)
{
  g_autofree char *page = g_strconcat ("finding-", ember_finding_kind_get_id (self->kind), NULL);

  ember_show_help (GTK_WIDGET (self), page);
}

static void
ember_finding_row_class_init (EmberFindingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-finding-row.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, icon);
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, title);
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, range);
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, summary);
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, remedy);
  gtk_widget_class_bind_template_child (widget_class, EmberFindingRow, link);
  gtk_widget_class_bind_template_callback (widget_class, on_help_clicked);
}

static void
ember_finding_row_init (EmberFindingRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
