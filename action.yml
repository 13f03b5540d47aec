name: sigtrail check
description: Fails when a change breaks the ABI or API of the baseline that .sigtrail.yml names.
branding: {icon: git-pull-request, color: blue}

inputs:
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
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel in the environment, so that none is ever read as shell code.
      env:
        CHECK_BASELINE: ${{ inputs.baseline }}
        CHECK_INPUTS: ${{ inputs.inputs }}
        CHECK_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
    - if: always() && inputs.upload-sarif == 'true' && steps.check.outputs.reports != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.reports }}/report.sarif
        category: sigtrail
