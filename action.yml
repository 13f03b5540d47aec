name: sigtrail check
description: Fails when a change breaks the ABI or API of the baseline that .sigtrail.yml names.
branding: {icon: git-pull-request, color: blue}

inputs:
  wheel:
    description: >-
      A portable wheel of sigtrail to use: a URL, or a path from the workspace. Without one, the
      action uses the sigtrail on the PATH, or else builds it and caches the build.
    required: false
  working-directory:
    description: Where to run the check.
    default: .
  baseline:
    description: What to compare with, instead of the configured baseline.
    required: false
  inputs:
    description: What to check, one input a line, instead of the configured inputs.
    required: false
  fail-on:
    description: "The mildest severity that fails: abi, api, risk or never."
    required: false
  upload-sarif:
    description: "Send the findings to code scanning. Needs the permission security-events: write."
    default: "false"
  comment:
    description: >-
      Keep the report in one comment on the pull request. Needs python3, and the permission
      pull-requests: write.
    default: "false"
  comment-key:
    description: Gives each run of a matrix a comment of its own. Jobs and folders have theirs anyway.
    required: false
  token:
    description: Who writes the comment.
    default: ${{ github.token }}

outputs:
  status:
    description: passed, failed, unsure (evidence is missing) or error.
    value: ${{ steps.check.outputs.status }}
  reports:
    description: A folder with report.html, report.md, report.sarif and report.json.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    # Inputs travel in the environment, so that none is ever read as shell code.
    - id: build
      shell: bash
      env:
        SIGTRAIL_WHEEL: ${{ inputs.wheel }}
      run: |
        key=$("$GITHUB_ACTION_PATH/scripts/find-sigtrail" --key)
        echo "key=$key" >>"$GITHUB_OUTPUT"
    - id: restore
      if: steps.build.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/sigtrail-programs/${{ steps.build.outputs.key }}
        key: sigtrail-${{ steps.build.outputs.key }}
    - id: install
      shell: bash
      env:
        SIGTRAIL_WHEEL: ${{ inputs.wheel }}
        SIGTRAIL_PROGRAMS: ${{ runner.temp }}/sigtrail-programs
        BUILD_KEY: ${{ steps.build.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-install"'
    # Saved now, since a job that fails its check saves nothing at its end.
    - if: steps.build.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/sigtrail-programs/${{ steps.build.outputs.key }}
        key: sigtrail-${{ steps.build.outputs.key }}
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CHECK_PROGRAM: ${{ steps.install.outputs.program }}
        CHECK_BASELINE: ${{ inputs.baseline }}
        CHECK_INPUTS: ${{ inputs.inputs }}
        CHECK_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
    # A step of its own, so that the process which reads the pull request's files has no token.
    - id: comment
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        COMMENT_STATUS: ${{ steps.check.outputs.status }}
        COMMENT_REPORTS: ${{ steps.check.outputs.reports }}
        COMMENT_KEY: ${{ inputs.working-directory }} ${{ inputs.comment-key }}
        COMMENT_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-comment"'
    - if: always() && inputs.upload-sarif == 'true' && steps.check.outputs.reports != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.reports }}/report.sarif
        category: sigtrail
