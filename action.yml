name: wirecheck
description: Checks that an LLM agent keeps its prompt cache and hides gated tools. Needs no token and no API key.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: simulate, check, run or diff.
    default: simulate
  paths:
    description: Scenarios, recordings or folders, one on each line.
    required: true
  options:
    description: Further options, such as "--fail-on warning". They are split at whitespace, and quotes mean nothing.
    default: ""
  working-directory:
    description: The folder that paths are relative to.
    default: .

outputs:
  exit-code:
    description: 0 clean, 1 findings or differences, 2 could not check.
    value: ${{ steps.gate.outputs.exit-code }}
  markdown:
    description: The path of the Markdown report, which fits in a comment.
    value: ${{ steps.gate.outputs.markdown }}

runs:
  using: composite
  steps:
    - name: Build wirecheck
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/cli.js || npm ci --include=dev --ignore-scripts=false --no-audit --no-fund

    - name: Run wirecheck
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the shell only as variables, so that none can be run as code.
      env:
        WIRECHECK_COMMAND: ${{ inputs.command }}
        WIRECHECK_PATHS: ${{ inputs.paths }}
        WIRECHECK_OPTIONS: ${{ inputs.options }}
      run: bash "$GITHUB_ACTION_PATH/.github/gate.sh"
