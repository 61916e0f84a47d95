#include "explain/delay_slot.h"

const Statement *tell_delay_slot(StepContext *context) {
    Pool *pool = context->pool;
    const Instruction *slot = context->instruction;
    const Instruction *jump = slot->is_delay_slot ? image_slot_partner(context->image, slot) : NULL;
    if (!jump)
        return NULL;
    NOTE(context,
         slot->slot_order == SLOT_IF_TAKEN ? PHRASE_NOTE_BRANCH_LIKELY : PHRASE_NOTE_DELAY_SLOT);
    const Statement *mnemonic = say_name(pool, jump->mnemonic);
    if (!context->telling->transferred)
        return SAY(pool,
                   jump->operation != OP_BRANCH || context->record->outcome != OUTCOME_DONE
                       ? PHRASE_DELAY_BEFORE_JUMP
                       : PHRASE_DELAY_EITHER_WAY,
                   {"mnemonic", mnemonic});
    return SAY(pool, PHRASE_DELAY_BEFORE_TARGET, {"mnemonic", mnemonic},
               {"address", say_address(pool, context->record->next_pc)});
}
