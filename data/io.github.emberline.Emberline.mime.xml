<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ember">
    <comment>Emberline recording or bundle</comment>
    <glob pattern="*.ember"/>
    <sub-class-of type="application/vnd.sqlite3"/>
    <magic priority="80"><match type="string" offset="68" value="Embr"/></magic>
  </mime-type>
  <mime-type type="application/x-nettrace">
    <comment>.NET trace</comment>
    <glob pattern="*.nettrace"/>
    <magic><match type="string" offset="0" value="Nettrace"/></magic>
  </mime-type>
  <mime-type type="application/x-gcdump">
    <comment>.NET heap dump</comment>
    <glob pattern="*.gcdump"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>Linux perf recording</comment>
    <glob pattern="perf.data"/>
    <magic><match type="string" offset="0" value="PERFILE2"/></magic>
  </mime-type>
  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <glob pattern="*.speedscope.json"/>
    <sub-class-of type="application/json"/>
  </mime-type>
  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <glob pattern="*.pprof"/>
  </mime-type>
  <mime-type type="application/x-cpuprofile+json">
    <comment>V8 CPU profile</comment>
    <glob pattern="*.cpuprofile"/>
    <sub-class-of type="application/json"/>
  </mime-type>
  <mime-type type="application/x-heapsnapshot+json">
    <comment>V8 heap snapshot</comment>
    <glob pattern="*.heapsnapshot"/>
    <sub-class-of type="application/json"/>
  </mime-type>
</mime-info>
