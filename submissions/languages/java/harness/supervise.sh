# Starts the args style's JVM, which is the arguments, and starts another whenever a move has used one up.
# EachMove.java leaves a word in .state: `running` during a move, and `spent` when it asks to be replaced.
report=
while :; do
    : >.state
    "$@" $report >>.stdout
    code=$?
    read -r state <.state
    case $state in
        running) report=$code ;;
        spent) report= ;;
        *) exit $code ;;
    esac
done
