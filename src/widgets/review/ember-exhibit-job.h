#pragma once

#include "ember-exhibit.h"
#include "ember-pane.h"

/* What a thread needs to make a picture, Markdown or a report. */
typedef struct
{
  EmberExhibit *exhibit;
  EmberPictureOptions options;
} EmberExhibitJob;

EmberExhibitJob *ember_exhibit_job_new (EmberExhibit *exhibit, const EmberPictureOptions *options);

/* For the tab of @pane as it is now. */
EmberExhibitJob *ember_exhibit_job_new_for_pane (gpointer pane);
void ember_exhibit_job_free (EmberExhibitJob *self);

/* Both are EmberSaveFuncs. The picture's format follows the file's name. */
gboolean
ember_exhibit_job_save_picture (gpointer job, GFile *destination, GCancellable *cancellable, GError **error);
gboolean
ember_exhibit_job_save_report (gpointer job, GFile *destination, GCancellable *cancellable, GError **error);

/* Both take over @job, and say in @window when it is on the clipboard. */
void ember_exhibit_job_copy_picture (EmberExhibitJob *job, GtkWidget *window);
void ember_exhibit_job_copy_markdown (EmberExhibitJob *job, GtkWidget *window);
