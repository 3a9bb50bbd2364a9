# Red only when marking really got slower, and a report on every commit. See docs/ci.md.
name: benchmark

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  measure:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build this commit and its base
        env:
          # A pull request is checked out as a merge, whose first parent is its base.
          BEFORE: ${{ github.event_name == 'push' && github.event.before || 'HEAD^' }}
        run: |
          source scripts/lib/setup.sh
          install_program_packages
          build build -DBUILD_TESTING=OFF
          git cat-file -e "$BEFORE^{commit}" || BEFORE=HEAD^
          git worktree add --detach "$RUNNER_TEMP/base" "$BEFORE"
          source "$RUNNER_TEMP/base/scripts/lib/setup.sh"
          install_program_packages
          build build -DBUILD_TESTING=OFF
      - name: Measure
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Status 1 is left to the next job, which allows for the cases of all shards.
        run: |
          build/grayset run workloads/ci.ini --against "$RUNNER_TEMP/base/build/grayset" \
            --shard "$SHARD/$SHARDS" --out results/shard || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: results/shard
          overwrite: true

  judge:
    needs: measure
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: results/shards
      - name: Report
        run: |
          source scripts/lib/setup.sh
          install_program_packages
          build build -DBUILD_TESTING=OFF
          build/grayset report results/shards --out results/report
          cat results/report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: results/report
          overwrite: true
      - name: Verdict
        run: build/grayset compare results/shards
