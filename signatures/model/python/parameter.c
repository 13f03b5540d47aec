#include "signatures/model/python/parameter.h"

const Member *parameter_flagged(MemberList parameters, Flag flag) {
    FOR_EACH (parameter, parameters)
        if (flags_has(parameter->flags, flag))
            return parameter;
    return NULL;
}

const Member *parameter_for_keyword(MemberList parameters, Str keyword) {
    FOR_EACH (parameter, parameters)
        if (parameter->name == keyword && parameter_has_keyword(parameter))
            return parameter;
    return NULL;
}
