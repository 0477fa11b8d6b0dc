<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bandoler">
    <comment>BANDOLER project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="bandoler"/>
    <glob pattern="*.bandoler"/>
  </mime-type>
</mime-info>
