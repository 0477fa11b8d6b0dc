# Builds BANDOLER for people without Python. This workflow has not been tested.
name: Package
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python run.py freeze
      - if: runner.os == 'Linux'
        run: |
          packaging/check frozen
          tar -C dist -czf dist/bandoler-linux.tar.gz bandoler
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install innosetup --no-progress
          iscc "/DVersion=$((dist/bandoler/bandoler.exe --version).Split()[-1])" packaging/windows/bandoler.iss
      - if: runner.os == 'macOS'
        run: hdiutil create -volname BANDOLER -srcfolder dist/BANDOLER.app dist/bandoler-macos.dmg
      - uses: actions/upload-artifact@v4
        with:
          name: bandoler-${{ runner.os }}
          path: dist/bandoler-*
