<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="emberline">
  <enum id="io.github.emberline.Emberline.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="2"/>
  </enum>
  <schema id="io.github.emberline.Emberline" path="/io/github/emberline/Emberline/">
    <key name="style" enum="io.github.emberline.Emberline.Style">
      <default>'system'</default>
      <summary>Whether the window is light or dark</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>The width and height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
  </schema>
</schemalist>
