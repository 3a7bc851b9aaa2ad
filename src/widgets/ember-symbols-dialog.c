#include "ember-symbols-dialog.h"

#include <glib/gi18n.h>

#include "ember-debuginfod.h"
#include "ember-format.h"
#include "ember-module-list.h"
#include "ember-pane.h"
#include "ember-rows.h"
#include "ember-symbol-search.h"

#define MODULE_LIMIT 200

struct _EmberSymbolsDialog
{
  AdwWindow parent_instance;
  AdwPreferencesGroup *lacking;
  AdwPreferencesGroup *complete;
  AdwActionRow *root_row;
  AdwActionRow *folders_row;
  AdwActionRow *download_row;
  GtkSwitch *download_switch;
  GtkFileChooserNative *chooser;
  GFile *file;
  EmberProfile *profile;
  EmberWorker *lister;
  EmberSymbolSearch search;
};

G_DEFINE_FINAL_TYPE (EmberSymbolsDialog, ember_symbols_dialog, ADW_TYPE_WINDOW)

/* The subtitle of a row is always markup in libadwaita 1.2. */
static void
set_subtitle (gpointer row, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *markup = g_markup_escape_text (valid, -1);

  g_object_set (row, "subtitle", markup, NULL);
}

static GtkWidget *
row_new (GType type, const EmberModuleRow *module)
{
  g_autofree char *title = g_markup_escape_text (module->module.name, -1);
  GtkWidget *row = g_object_new (type, "title", title, NULL);

  set_subtitle (row, ember_module_row_get_status (module));
  return row;
}

static void
add_fact (GtkGrid *grid, const char *name, const char *value)
{
  if (value != NULL && value[0] != '\0')
    ember_grid_add (grid, name, value);
}

static GtkWidget *
lacking_row_new (const EmberProfile *profile, const EmberModuleRow *module)
{
  GtkWidget *row = row_new (ADW_TYPE_EXPANDER_ROW, module);
  GtkGrid *facts = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, "margin-start", 12,
                                 "margin-end", 12, "margin-top", 9, "margin-bottom", 9, NULL);
  g_autofree char *self = ember_format_value (profile->unit, module->self.weight);
  g_autofree char *total = ember_format_value (profile->unit, module->total.weight);
  g_autofree char *share = ember_format_share (ember_profile_share (profile, module->self.weight));

  add_fact (facts, _ ("Remedy"), ember_module_row_get_remedy (module));
  add_fact (facts, _ ("Path"), module->module.path);
  add_fact (facts, _ ("Build id"), module->module.build_id);
  add_fact (facts, module->module.state == EMBER_MODULE_MISMATCHED ? _ ("Refused") : _ ("Read from"),
            module->module.file);
  add_fact (facts, _ ("Exclusive"), self);
  add_fact (facts, _ ("Inclusive"), total);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (row), GTK_WIDGET (facts));
  adw_expander_row_add_action (ADW_EXPANDER_ROW (row), gtk_label_new (share));
  return row;
}

static gpointer
list_modules (gpointer profile, GCancellable *cancellable, GError **error)
{
  return ember_module_list_new (profile);
}

static void
show_modules (gpointer owner, gpointer result, const GError *error)
{
  EmberSymbolsDialog *self = owner;
  g_autoptr (GArray) modules = result;

  for (guint i = 0; i < MIN (modules->len, MODULE_LIMIT); i++)
    {
      const EmberModuleRow *module = &g_array_index (modules, EmberModuleRow, i);
      AdwPreferencesGroup *group = module->is_lacking ? self->lacking : self->complete;
      GtkWidget *row = module->is_lacking ? lacking_row_new (self->profile, module)
                                          : row_new (ADW_TYPE_ACTION_ROW, module);

      adw_preferences_group_add (group, row);
      gtk_widget_show (GTK_WIDGET (group));
      if (i == 0 && module->is_lacking)
        adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
    }
}

static const EmberWork listing = { list_modules, show_modules, (GDestroyNotify) ember_profile_unref,
                                   (GDestroyNotify) g_array_unref };

static void
show_places (EmberSymbolsDialog *self)
{
  g_autofree char *folders = g_strjoinv ("\n", self->search.debug_folders);

  /* Translators: "--symfs" and "--debug-dir" are options that do the same. */
  set_subtitle (self->root_row, self->search.symfs != NULL ? self->search.symfs : _ ("None (--symfs)"));
  set_subtitle (self->folders_row, folders[0] != '\0' ? folders : _ ("None (--debug-dir)"));
}

static void
show_download (EmberSymbolsDialog *self)
{
  const char *obstacle = ember_debuginfod_find_obstacle ();
  /* Translators: %s is the addresses of servers. */
  g_autofree char *servers =
      g_strdup_printf (_ ("Sends build ids to %s"), obstacle == NULL ? g_getenv ("DEBUGINFOD_URLS") : "");

  set_subtitle (self->download_row, obstacle != NULL ? obstacle : servers);
  gtk_widget_set_sensitive (GTK_WIDGET (self->download_switch), obstacle == NULL);
  gtk_switch_set_active (self->download_switch, self->search.uses_debuginfod);
}

/* Returns: (transfer full) (nullable) */
static char *
dup_chosen_path (EmberSymbolsDialog *self, int response)
{
  g_autoptr (GFile) folder =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (self->chooser)) : NULL;

  return folder != NULL ? g_file_get_path (folder) : NULL;
}

static void
on_root_chosen (EmberSymbolsDialog *self, int response)
{
  char *path = dup_chosen_path (self, response);

  if (path == NULL)
    return;
  g_free (self->search.symfs);
  self->search.symfs = path;
  show_places (self);
}

static void
on_folder_chosen (EmberSymbolsDialog *self, int response)
{
  g_autofree char *path = dup_chosen_path (self, response);

  if (path != NULL)
    ember_symbol_search_add_folder (&self->search, path);
  show_places (self);
}

static void
choose_folder (EmberSymbolsDialog *self, AdwActionRow *row, GCallback on_chosen)
{
  g_clear_object (&self->chooser);
  self->chooser = gtk_file_chooser_native_new (adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                                               GTK_WINDOW (self), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                               _ ("_Select"), NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  g_signal_connect_object (self->chooser, "response", on_chosen, self, G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
on_choose_root (EmberSymbolsDialog *self)
{
  choose_folder (self, self->root_row, G_CALLBACK (on_root_chosen));
}

static void
on_add_folder (EmberSymbolsDialog *self)
{
  choose_folder (self, self->folders_row, G_CALLBACK (on_folder_chosen));
}

static void
on_reopen (EmberSymbolsDialog *self)
{
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (self));

  self->search.uses_debuginfod = gtk_switch_get_active (self->download_switch);
  ember_symbol_search_set (&self->search);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
  ember_window_open (EMBER_WINDOW (window), self->file);
  gtk_window_destroy (GTK_WINDOW (self));
}

void
ember_symbols_dialog_present (EmberWindow *window, EmberDocument *document)
{
  EmberSymbolsDialog *self = g_object_new (EMBER_TYPE_SYMBOLS_DIALOG, "transient-for", window, NULL);

  self->file = g_object_ref (ember_document_get_file (document));
  self->profile = ember_profile_ref (ember_document_get_profile (document));
  ember_worker_submit (self->lister, ember_profile_ref (self->profile));
  gtk_window_present (GTK_WINDOW (self));
}

static void
ember_symbols_dialog_dispose (GObject *object)
{
  EmberSymbolsDialog *self = EMBER_SYMBOLS_DIALOG (object);

  g_clear_pointer (&self->lister, ember_worker_dismiss);
  g_clear_object (&self->chooser);
  G_OBJECT_CLASS (ember_symbols_dialog_parent_class)->dispose (object);
}

static void
ember_symbols_dialog_finalize (GObject *object)
{
  EmberSymbolsDialog *self = EMBER_SYMBOLS_DIALOG (object);

  ember_symbol_search_clear (&self->search);
  g_clear_pointer (&self->profile, ember_profile_unref);
  g_clear_object (&self->file);
  G_OBJECT_CLASS (ember_symbols_dialog_parent_class)->finalize (object);
}

static void
ember_symbols_dialog_class_init (EmberSymbolsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_symbols_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_symbols_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-symbols-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, lacking);
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, complete);
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, root_row);
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, folders_row);
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, download_row);
  gtk_widget_class_bind_template_child (widget_class, EmberSymbolsDialog, download_switch);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_root);
  gtk_widget_class_bind_template_callback (widget_class, on_add_folder);
  gtk_widget_class_bind_template_callback (widget_class, on_reopen);
}

static void
ember_symbols_dialog_init (EmberSymbolsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->lister = ember_worker_new (&listing, self);
  self->search = ember_symbol_search_get ();
  show_places (self);
  show_download (self);
}
