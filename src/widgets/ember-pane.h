#pragma once

#include <adwaita.h>

#include "ember-document.h"

#define EMBER_RESOURCE_PATH "/io/github/emberline/Emberline/"

/* A part of the window that shows a document. It is asked to catch up only while it is on screen,
 * so that a drag computes nothing for pages that are hidden. */
#define EMBER_TYPE_PANE (ember_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberPane, ember_pane, EMBER, PANE, AdwBin)

/* All of these are optional. */
struct _EmberPaneClass
{
  AdwBinClass parent_class;

  void (*attach) (EmberPane *self); /* it has been given its document */
  void (*show_profile) (EmberPane *self);
  void (*show_scope) (EmberPane *self); /* at once, before the profile follows */
  void (*show_focus) (EmberPane *self);
  void (*show_report) (EmberPane *self);

  /* For a page: what only it knows of a viewpoint, such as its mode. See help/reference/ember-format.md. */
  void (*store_view) (EmberPane *self, GVariantDict *viewpoint);
  void (*restore_view) (EmberPane *self, GVariant *viewpoint);
};

/* Takes a document that has loaded. It goes to all the panes within @self too. Later calls do nothing. */
void ember_pane_set_document (EmberPane *self, EmberDocument *document);

/* These take any subclass, and are (transfer none). */
EmberDocument *ember_pane_get_document (gpointer self);
EmberSelection *ember_pane_get_selection (gpointer self);
EmberTrace *ember_pane_get_trace (gpointer self);
EmberProfile *ember_pane_get_profile (gpointer self);

/* Returns: (transfer none): a worker that delivers to @self for as long as it lives. */
EmberWorker *ember_pane_hire (gpointer self, const EmberWork *work);

/* Calls show_scope(), now or once the pane is on the screen. */
void ember_pane_show_scope_again (gpointer self);

/* Adds actions to those of the tab, which go by the prefix "trace". Their user data is @self. */
void ember_pane_add_actions (gpointer self, const GActionEntry *entries, int n_entries);

/* Returns: (transfer none): one of the tab's actions, by its name without the prefix. */
GSimpleAction *ember_pane_find_action (gpointer self, const char *name);

/* Shows plain @text for a moment, in the window that @widget is in. */
void ember_show_toast (gpointer widget, const char *text);

/* For what must not be missed, and stays until it is closed. Both texts are plain. */
void ember_show_problem (gpointer widget, const char *heading, const char *text);

/* Says in @page why the profile has nothing to show. Returns: FALSE if it has. */
gboolean ember_pane_explain_emptiness (gpointer self, AdwStatusPage *page);

/* The description of a status page is markup; this takes plain text. */
void ember_status_page_set_text (AdwStatusPage *page, const char *title, const char *description);

/* The focus function for an AdwBin that has a grab_focus() of its own. */
gboolean ember_bin_move_focus (GtkWidget *widget, GtkDirectionType direction);
