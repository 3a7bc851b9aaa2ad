<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/emberline/Emberline">
    <file>ember-calls-page.ui</file>
    <file>ember-compare-bar.ui</file>
    <file>ember-comparison-pane.ui</file>
    <file>ember-details.ui</file>
    <file>ember-dominator-pane.ui</file>
    <file>ember-events-page.ui</file>
    <file>ember-figure.ui</file>
    <file>ember-filter-chips.ui</file>
    <file>ember-filter-entry.ui</file>
    <file>ember-filter-set-list.ui</file>
    <file>ember-finding-row.ui</file>
    <file>ember-flame-page.ui</file>
    <file>ember-frame-menu.ui</file>
    <file>ember-glimpse.ui</file>
    <file>ember-heap-page.ui</file>
    <file>ember-heap-types.ui</file>
    <file>ember-live-page.ui</file>
    <file>ember-namespace-tree.ui</file>
    <file>ember-note-row.ui</file>
    <file>ember-notes-pane.ui</file>
    <file>ember-object-list.ui</file>
    <file>ember-picture-dialog.ui</file>
    <file>ember-preferences.ui</file>
    <file>ember-process-picker.ui</file>
    <file>ember-query-page.ui</file>
    <file>ember-record-bar.ui</file>
    <file>ember-record-dialog.ui</file>
    <file>ember-record-menu.ui</file>
    <file>ember-retention-pane.ui</file>
    <file>ember-scope-bar.ui</file>
    <file>ember-snapshot-bar.ui</file>
    <file>ember-source-pane.ui</file>
    <file>ember-start-page.ui</file>
    <file>ember-summary-page.ui</file>
    <file>ember-symbols-dialog.ui</file>
    <file>ember-tab.ui</file>
    <file>ember-table.ui</file>
    <file>ember-timeline-pane.ui</file>
    <file>ember-trace-view.ui</file>
    <file>ember-verdict-pane.ui</file>
    <file>ember-window.ui</file>
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui">ember-shortcuts.ui</file>
    <file alias="example.nettrace">example.nettrace.zst</file>
  </gresource>
  <gresource prefix="/io/github/emberline/Emberline/icons/scalable/actions">
    <file alias="ember-calls-symbolic.svg">icons/ember-calls-symbolic.svg</file>
    <file alias="ember-compare-symbolic.svg">icons/ember-compare-symbolic.svg</file>
    <file alias="ember-critical-symbolic.svg">icons/ember-critical-symbolic.svg</file>
    <file alias="ember-details-symbolic.svg">icons/ember-details-symbolic.svg</file>
    <file alias="ember-events-symbolic.svg">icons/ember-events-symbolic.svg</file>
    <file alias="ember-export-symbolic.svg">icons/ember-export-symbolic.svg</file>
    <file alias="ember-filter-symbolic.svg">icons/ember-filter-symbolic.svg</file>
    <file alias="ember-flame-symbolic.svg">icons/ember-flame-symbolic.svg</file>
    <file alias="ember-healthy-symbolic.svg">icons/ember-healthy-symbolic.svg</file>
    <file alias="ember-heap-symbolic.svg">icons/ember-heap-symbolic.svg</file>
    <file alias="ember-query-symbolic.svg">icons/ember-query-symbolic.svg</file>
    <file alias="ember-remark-symbolic.svg">icons/ember-remark-symbolic.svg</file>
    <file alias="ember-summary-symbolic.svg">icons/ember-summary-symbolic.svg</file>
    <file alias="ember-warning-symbolic.svg">icons/ember-warning-symbolic.svg</file>
    <file alias="io.github.emberline.Emberline.svg">icons/io.github.emberline.Emberline.svg</file>
  </gresource>
</gresources>
